//! Each kind of declaration that the listing has to show, and one type that no user can name.

mod private {
    pub struct Leak;
}

#[doc(hidden)]
pub mod unstable {
    pub struct Hidden;
}

pub mod inner {
    #[derive(Clone, Debug, PartialEq)]
    #[non_exhaustive]
    pub enum Error {
        Plain,
        Pair(u8, Vec<(u8, u8)>),
    }
}

pub struct Fields {
    pub shown: Option<inner::Error>,
}

pub struct Opaque<'a>(&'a std::rc::Rc<Vec<u8>>);

pub trait Source: Send {
    const SIZE: usize;
    fn required(&self) -> std::io::Result<()>;
    fn provided(&self) {}
}

impl<'a> Opaque<'a> {
    pub fn leak(self, _list: impl IntoIterator<Item: Into<String>>) -> (Self, private::Leak) {
        (self, private::Leak)
    }

    pub fn bytes(&self) -> impl ExactSizeIterator<Item = &u8> {
        self.0.iter()
    }

    pub async fn later<T: Send>(&self, _value: T) {}
}

impl Iterator for Opaque<'_> {
    type Item = u8;

    fn next(&mut self) -> Option<u8> {
        None
    }
}
