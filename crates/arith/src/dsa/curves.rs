//! The curves of FIPS 186-4 and SEC 2, and tiny ones on which tests can try everything.

use super::{Endomorphism, Koblitz, KoblitzParameters, Prime, PrimeParameters};
use crate::binary::Polynomial;
use crate::limbs::from_hex;
use crate::prime::Modulus;

macro_rules! curve {
    ($(#[$doc:meta])* $name:ident in $module:ident: Prime<$limbs:literal>,
     p: $p:literal, a: $a:literal, b: $b:literal, n: $n:literal, g: $g:expr
     $(, endomorphism: $map:expr)? $(, limbs_in_lanes: $in_lanes:literal)? $(,)?) => {
        curve!(@types $(#[$doc])* $name, $module, Prime, $limbs, $n);
        impl Modulus<$limbs> for $module::Parameters {
            const P: [u64; $limbs] = from_hex($p);
            // Never inlined, so that the kernels are compiled in this crate alone.
            $(
                #[cfg(target_arch = "x86_64")]
                #[inline(never)]
                fn kernel() -> Option<Box<dyn crate::prime::Kernel<crate::prime::Residue<Self, $limbs>>>> {
                    crate::prime::lanes::widest::<Self, $limbs, $in_lanes>()
                }
            )?
        }
        impl PrimeParameters<$limbs> for $module::Parameters {
            type Order = $module::Order;
            const A_IS_MINUS_THREE: bool = $a == -3;
            const B: &'static str = $b;
            const GENERATOR: [&'static str; 2] = $g;
            $(const ENDOMORPHISM: Option<Endomorphism> = Some($map);)?
        }
    };
    ($(#[$doc:meta])* $name:ident in $module:ident: Koblitz<$limbs:literal>,
     f: [$degree:literal, $($term:literal),*], a: $a:literal, n: $n:literal, g: $g:expr $(,)?) => {
        curve!(@types $(#[$doc])* $name, $module, Koblitz, $limbs, $n);
        impl Polynomial for $module::Parameters {
            const DEGREE: usize = $degree;
            const TERMS: &'static [usize] = &[$($term),*];
        }
        impl KoblitzParameters<$limbs> for $module::Parameters {
            type Order = $module::Order;
            const A: bool = $a == 1;
            const GENERATOR: [&'static str; 2] = $g;
        }
    };
    (@types $(#[$doc:meta])* $name:ident, $module:ident, $family:ident, $limbs:literal, $n:literal) => {
        $(#[$doc])*
        pub type $name = $family<$module::Parameters, $limbs>;
        pub(crate) mod $module {
            #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
            pub struct Parameters;
            #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
            pub struct Order;
        }
        impl Modulus<$limbs> for $module::Order {
            const P: [u64; $limbs] = from_hex($n);
        }
    };
}

curve! {
    /// P-192.
    P192 in p192: Prime<3>,
    p: "fffffffffffffffffffffffffffffffeffffffffffffffff",
    a: -3,
    b: "64210519e59c80e70fa7e9ab72243049feb8deecc146b9b1",
    n: "ffffffffffffffffffffffff99def836146bc9b1b4d22831",
    g: [
        "188da80eb03090f67cbf20eb43a18800f4ff0afd82ff1012",
        "7192b95ffc8da78631011ed6b24cdd573f977a11e794811",
    ],
}

curve! {
    /// P-224.
    P224 in p224: Prime<4>,
    p: "ffffffffffffffffffffffffffffffff000000000000000000000001",
    a: -3,
    b: "b4050a850c04b3abf54132565044b0b7d7bfd8ba270b39432355ffb4",
    n: "ffffffffffffffffffffffffffff16a2e0b8f03e13dd29455c5c2a3d",
    g: [
        "b70e0cbd6bb4bf7f321390b94a03c1d356c21122343280d6115c1d21",
        "bd376388b5f723fb4c22dfe6cd4375a05a07476444d5819985007e34",
    ],
}

curve! {
    /// P-256.
    P256 in p256: Prime<4>,
    p: "ffffffff00000001000000000000000000000000ffffffffffffffffffffffff",
    a: -3,
    b: "5ac635d8aa3a93e7b3ebbd55769886bc651d06b0cc53b0f63bce3c3e27d2604b",
    n: "ffffffff00000000ffffffffffffffffbce6faada7179e84f3b9cac2fc632551",
    g: [
        "6b17d1f2e12c4247f8bce6e563a440f277037d812deb33a0f4a13945d898c296",
        "4fe342e2fe1a7f9b8ee7eb4a7c0f9e162bce33576b315ececbb6406837bf51f5",
    ],
    limbs_in_lanes: 9,
}

curve! {
    /// P-384.
    P384 in p384: Prime<6>,
    p: "ffffffffffffffffffffffffffffffff\
        fffffffffffffffffffffffffffffffeffffffff0000000000000000ffffffff",
    a: -3,
    b: "b3312fa7e23ee7e4988e056be3f82d19\
        181d9c6efe8141120314088f5013875ac656398d8a2ed19d2a85c8edd3ec2aef",
    n: "ffffffffffffffffffffffffffffffff\
        ffffffffffffffffc7634d81f4372ddf581a0db248b0a77aecec196accc52973",
    g: [
        "aa87ca22be8b05378eb1c71ef320ad74\
         6e1d3b628ba79b9859f741e082542a385502f25dbf55296c3a545e3872760ab7",
        "3617de4a96262c6f5d9e98bf9292dc29\
         f8f41dbd289a147ce9da3113b5f0b8c00a60b1ce1d7e819d7a431d7c90ea0e5f",
    ],
    limbs_in_lanes: 14,
}

curve! {
    /// P-521.
    P521 in p521: Prime<9>,
    p: "1ffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffff\
        ffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffff",
    a: -3,
    b: "51953eb9618e1c9a1f929a21a0b68540eea2da725b99b315f3b8b489918ef109e1\
        56193951ec7e937b1652c0bd3bb1bf073573df883d2c34f1ef451fd46b503f00",
    n: "1fffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffa\
        51868783bf2f966b7fcc0148f709a5d03bb5c9b8899c47aebb6fb71e91386409",
    g: [
        "c6858e06b70404e9cd9e3ecb662395b4429c648139053fb521f828af606b4d3dba\
         a14b5e77efe75928fe1dc127a2ffa8de3348b3c1856a429bf97e7e31c2e5bd66",
        "11839296a789a3bc0045c8a5fb42c7d1bd998f54449579b446817afbd17273e662c\
         97ee72995ef42640c550b9013fad0761353c7086a272c24088be94769fd16650",
    ],
}

curve! {
    /// secp256k1.
    Secp256k1 in secp256k1: Prime<4>,
    p: "fffffffffffffffffffffffffffffffffffffffffffffffffffffffefffffc2f",
    a: 0,
    b: "7",
    n: "fffffffffffffffffffffffffffffffebaaedce6af48a03bbfd25e8cd0364141",
    g: [
        "79be667ef9dcbbac55a06295ce870b07029bfcdb2dce28d959f2815b16f81798",
        "483ada7726a3c4655da4fbfc0e1108a8fd17b448a68554199c47d08ffb10d4b8",
    ],
    endomorphism: Endomorphism {
        beta: "7ae96a2b657c07106e64479eac3434e99cf0497512f58995c1396c28719501ee",
        basis: [
            ["3086d221a7d46bcde86c90e49284eb15", "-e4437ed6010e88286f547fa90abfe4c3"],
            ["114ca50f7a8e2f3f657c1108d9d44cfd8", "3086d221a7d46bcde86c90e49284eb15"],
        ],
    },
    limbs_in_lanes: 9,
}

curve! {
    /// K-163.
    K163 in k163: Koblitz<3>,
    f: [163, 7, 6, 3, 0],
    a: 1,
    n: "4000000000000000000020108a2e0cc0d99f8a5ef",
    g: [
        "2fe13c0537bbc11acaa07d793de4e6d5e5c94eee8",
        "289070fb05d38ff58321f2e800536d538ccdaa3d9",
    ],
}

curve! {
    /// K-233.
    K233 in k233: Koblitz<4>,
    f: [233, 74, 0],
    a: 0,
    n: "8000000000000000000000000000069d5bb915bcd46efb1ad5f173abdf",
    g: [
        "17232ba853a7e731af129f22ff4149563a419c26bf50a4c9d6eefad6126",
        "1db537dece819b7f70f555a67c427a8cd9bf18aeb9b56e0c11056fae6a3",
    ],
}

curve! {
    /// K-283.
    K283 in k283: Koblitz<5>,
    f: [283, 12, 7, 5, 0],
    a: 0,
    n: "1ffffffffffffffffffffffffffffffffffe9ae2ed07577265dff7f94451e061e163c61",
    g: [
        "503213f78ca44883f1a3b8162f188e553cd265f23c1567a16876913b0c2ac2458492836",
        "1ccda380f1c9e318d90f95d07e5426fe87e45c0e8184698e45962364e34116177dd2259",
    ],
}

curve! {
    /// K-409.
    K409 in k409: Koblitz<7>,
    f: [409, 87, 0],
    a: 0,
    n: "7fffffffffffffffffffffffffffffffffffff\
        fffffffffffffe5f83b2d4ea20400ec4557d5ed3e3e7ca5b4b5c83b8e01e5fcf",
    g: [
        "60f05f658f49c1ad3ab1890f7184210efd0987\
         e307c84c27accfb8f9f67cc2c460189eb5aaaa62ee222eb1b35540cfe9023746",
        "1e369050b7c4e42acba1dacbf04299c3460782f\
         918ea427e6325165e9ea10e3da5f6c42e9c55215aa9ca27a5863ec48d8e0286b",
    ],
}

curve! {
    /// K-571.
    K571 in k571: Koblitz<9>,
    f: [571, 10, 5, 2, 0],
    a: 0,
    n: "20000000000000000000000000000000000000000000000000000000000000000000000\
        131850e1f19a63e4b391a8db917f4138b630d84be5d639381e91deb45cfe778f637c1001",
    g: [
        "26eb7a859923fbc82189631f8103fe4ac9ca2970012d5d46024804801841ca443709584\
         93b205e647da304db4ceb08cbbd1ba39494776fb988b47174dca88c7e2945283a01c8972",
        "349dc807f4fbf374f4aeade3bca95314dd58cec9f307a54ffc61efc006d8a2c9d4979c0\
         ac44aea74fbebbb9f772aedcb620b01a7ba7af1b320430c8591984f601cd4c143ef1c7a3",
    ],
}

curve! {
    /// For tests: 29 points over the field of 37, so that some have an `x` above the order.
    Tiny in tiny: Prime<1>,
    p: "25", a: -3, b: "10", n: "1d", g: ["21", "24"],
}

curve! {
    /// For tests: 31 points over the field of 43, with an endomorphism.
    TinyWithEndomorphism in tiny_with_endomorphism: Prime<1>,
    p: "2b", a: 0, b: "7", n: "1f", g: ["2a", "24"],
    endomorphism: Endomorphism { beta: "6", basis: [["-5", "1"], ["-1", "-6"]] },
}

curve! {
    /// For tests: 11 members, and the cofactor 2.
    TinyKoblitz2 in tiny_koblitz_2: Koblitz<1>,
    f: [5, 2, 0], a: 1, n: "b", g: ["e", "7"],
}

curve! {
    /// For tests: 29 members, and the cofactor 4.
    TinyKoblitz4 in tiny_koblitz_4: Koblitz<1>,
    f: [7, 1, 0], a: 0, n: "1d", g: ["c", "1d"],
}
