/* The C interface of sigsieve. Link with -lsigsieve_c; docs/c.md is the manual.
 *
 * No function keeps a pointer that it is given, and none unwinds. All may be called from any thread.
 *
 * Generated from the Rust source. To renew it: SIGSIEVE_WRITE_HEADER=1 cargo test -p sigsieve-c */

#ifndef SIGSIEVE_H
#define SIGSIEVE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// Integers modulo the order of the groups, in 32 bytes.
#define SIGSIEVE_ZR 1

// The first source group of BLS12-381, in 48 bytes.
#define SIGSIEVE_G1 2

// The second, in 96 bytes.
#define SIGSIEVE_G2 3

// The target group, in 576 bytes.
#define SIGSIEVE_GT 4

// One more entry of `keys`.
#define SIGSIEVE_FIELD_KEYS 1

// One more entry of `messages`.
#define SIGSIEVE_FIELD_MESSAGES 2

// The name of a pinned key, in place of `key`.
#define SIGSIEVE_FIELD_KEY_ID 3

// ECDSA's finished hash, in place of `message`.
#define SIGSIEVE_FIELD_DIGEST 4

// ECDSA's recovery hint, in one byte.
#define SIGSIEVE_FIELD_RECOVERY 5

// ECDSA's hint of the whole point R.
#define SIGSIEVE_FIELD_POINT 6

// The text of the context's input `name`. A list has one such field for each entry.
#define SIGSIEVE_FIELD_CONTEXT 7

// The record was not verified, so it is not valid. Zeroed memory says this.
#define SIGSIEVE_UNVERIFIED 0

// The only verdict that accepts.
#define SIGSIEVE_VALID 1

// The record is well formed, and fails.
#define SIGSIEVE_INVALID 2

// The record cannot be decoded.
#define SIGSIEVE_MALFORMED 3

// Pins the scheme called `name`.
#define SIGSIEVE_SET_SCHEME 1

// Pins the scheme whose SDL is `bytes`.
#define SIGSIEVE_SET_SDL 2

// Pins the key `bytes`.
#define SIGSIEVE_SET_KEY 3

// Adds the key `bytes` to the pinned set, under `name` unless that is null. With neither, it only pins
// the set: put that first, so that an empty list of keys accepts none, and not all.
#define SIGSIEVE_SET_KEYS 4

// Pins the context's input `name` to the text `bytes`. A list has one such setting for each entry.
#define SIGSIEVE_SET_CONTEXT 5

// Hashes BLS messages under the tag `bytes`.
#define SIGSIEVE_SET_DST 6

// Computes on `number` threads. The default, 0, is one for each core. Each needs 20 MiB of the memory.
#define SIGSIEVE_SET_THREADS 7

// Keeps caches and batches within `number` bytes.
#define SIGSIEVE_SET_MEMORY 8

// Allows only ECDSA signatures of the form `name`: "raw" or "der".
#define SIGSIEVE_SET_SIGNATURE_FORMAT 9

// Verifies by the method `name`: "auto", or "each" for one record at a time.
#define SIGSIEVE_SET_METHOD 10

// If `number` is 1, vouches that every BLS key has a proof of possession that was checked.
#define SIGSIEVE_SET_KEYS_PROVEN 11

// If `number` is 1, allows the schemes with less than 112 bits of strength.
#define SIGSIEVE_SET_ALLOW_WEAK 12

// If `number` is 1, allows digests. Anyone can forge for a digest of their own choosing.
#define SIGSIEVE_SET_PREHASHED 13

// If `number` is 1, refuses ECDSA signatures whose s is above half the order.
#define SIGSIEVE_SET_LOW_S 14

// A scalar, or a member of a group. It never changes, so threads can share it.
//
// A function with an `out` sets that to a new element for the caller to free, or to null if it
// fails. It takes constant time unless its name has `vartime`.
typedef struct sigsieve_element sigsieve_element;

// Says which records are valid. Keep one: it remembers keys and tables, and threads can share it.
// Do not use one in the child of a `fork`, which has none of its threads.
typedef struct sigsieve_verifier sigsieve_verifier;

// How a call ended. It says nothing of whether signatures are valid.
typedef int32_t sigsieve_status;

// So many bytes. `data` may be null if there are none.
typedef struct sigsieve_bytes {
  const uint8_t *data;
  size_t length;
} sigsieve_bytes;

// One setting of a verifier. Its kind says which of the other members count.
typedef struct sigsieve_setting {
  // A `SIGSIEVE_SET_` constant.
  uint32_t kind;
  const char *name;
  struct sigsieve_bytes bytes;
  uint64_t number;
} sigsieve_setting;

// One of the rarer fields of a record.
typedef struct sigsieve_field {
  // A `SIGSIEVE_FIELD_` constant.
  uint32_t kind;
  // Null, but for the context.
  const char *name;
  struct sigsieve_bytes value;
} sigsieve_field;

// A signature with what it is said to sign, as raw bytes. What is left zero is absent.
typedef struct sigsieve_record {
  // The scheme's name. It may be null if the verifier pins one.
  const char *scheme;
  struct sigsieve_bytes key;
  // An empty one counts as a message unless `fields` has messages or a digest.
  struct sigsieve_bytes message;
  struct sigsieve_bytes signature;
  const struct sigsieve_field *fields;
  size_t field_count;
} sigsieve_record;

// What was found of one record.
typedef struct sigsieve_verdict {
  // Compare it with `SIGSIEVE_VALID`.
  uint32_t kind;
  // The stable code of the cause. It is empty for a valid record.
  char reason[36];
  // The field and the cause in words, cut short if need be.
  char detail[216];
} sigsieve_verdict;

// The call did its job.
#define SIGSIEVE_OK 0

// An argument is null, of the wrong type or out of range, or a setting is unusable.
#define SIGSIEVE_ERROR_ARGUMENT 1

// The bytes are no element, or the operation has no value, such as the inverse of zero.
#define SIGSIEVE_ERROR_VALUE 2

// The system gave no randomness or no threads, or the library has a fault.
#define SIGSIEVE_ERROR_INTERNAL 3

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// Why this thread's last failed call failed. The text lasts until the next one does.
const char *sigsieve_last_error(void);

// Frees an element and wipes it, unless it is null.
//
// # Safety
//
// No call may be using it, or use it later.
void sigsieve_element_free(struct sigsieve_element *element);

// Reads the one encoding of an element, and tests that it is in the subgroup of prime order. It may
// be the identity.
//
// # Safety
//
// Here and below, each pointer must be null or point to as much as it says.
sigsieve_status sigsieve_decode(uint32_t kind,
                                struct sigsieve_bytes bytes,
                                struct sigsieve_element **out);

// Writes the encoding of an element, which must have exactly `length` bytes.
sigsieve_status sigsieve_encode(const struct sigsieve_element *element,
                                uint8_t *bytes,
                                size_t length);

// The standard generator of a group.
sigsieve_status sigsieve_generator(uint32_t kind, struct sigsieve_element **out);

// A uniform element from the operating system, other than zero or the identity.
sigsieve_status sigsieve_random(uint32_t kind, struct sigsieve_element **out);

// The weight of one equation in a batch: a scalar from 1 to 2^128, fresh from the operating system.
sigsieve_status sigsieve_weight(struct sigsieve_element **out);

// The scalar of a big-endian integer of any length.
sigsieve_status sigsieve_reduce(struct sigsieve_bytes integer, struct sigsieve_element **out);

// SDL's `H(message, kind, tag)`, to G1, G2 or a scalar.
sigsieve_status sigsieve_hash(uint32_t kind,
                              struct sigsieve_bytes message,
                              struct sigsieve_bytes tag,
                              struct sigsieve_element **out);

// SDL's `stringToInt(message, count, width, tag)`. `out` has room for `count` scalars, and is left
// alone if this fails.
sigsieve_status sigsieve_hash_chunks(struct sigsieve_bytes message,
                                     struct sigsieve_bytes tag,
                                     size_t count,
                                     size_t width,
                                     struct sigsieve_element **out);

// The product of `count` elements of one kind. That of none is the identity, or the scalar 1.
sigsieve_status sigsieve_product(uint32_t kind,
                                 const struct sigsieve_element *const *factors,
                                 size_t count,
                                 struct sigsieve_element **out);

// The sum of two scalars.
sigsieve_status sigsieve_add(const struct sigsieve_element *left,
                             const struct sigsieve_element *right,
                             struct sigsieve_element **out);

// The opposite of a scalar.
sigsieve_status sigsieve_negate(const struct sigsieve_element *scalar,
                                struct sigsieve_element **out);

// The inverse of a group element, or of a scalar other than zero.
sigsieve_status sigsieve_invert(const struct sigsieve_element *element,
                                struct sigsieve_element **out);

// A group element or a scalar, to the power of a scalar.
sigsieve_status sigsieve_pow(const struct sigsieve_element *base,
                             const struct sigsieve_element *exponent,
                             struct sigsieve_element **out);

// A power of a group element, where nothing is secret. The work waits until the value is needed, so
// a product of these is one multi-exponentiation.
sigsieve_status sigsieve_vartime_pow(const struct sigsieve_element *base,
                                     const struct sigsieve_element *exponent,
                                     struct sigsieve_element **out);

// The pairing of G1 and G2. It waits too, so an equation takes one final exponentiation.
sigsieve_status sigsieve_pair(const struct sigsieve_element *p,
                              const struct sigsieve_element *q,
                              struct sigsieve_element **out);

// `then` if `left` equals `right`, and else `otherwise`.
sigsieve_status sigsieve_if_same(const struct sigsieve_element *left,
                                 const struct sigsieve_element *right,
                                 const struct sigsieve_element *then,
                                 const struct sigsieve_element *otherwise,
                                 struct sigsieve_element **out);

// Whether two elements of one kind are equal. If this fails, `out` is false.
sigsieve_status sigsieve_equal(const struct sigsieve_element *left,
                               const struct sigsieve_element *right,
                               bool *out);

// The least `n` for which `base` to the `n` is at least a scalar other than zero.
sigsieve_status sigsieve_vartime_ceil_log(uint64_t base,
                                          const struct sigsieve_element *scalar,
                                          uint32_t *out);

// Makes a verifier with `count` settings. With none, each record names its scheme and holds its key.
//
// # Safety
//
// Each pointer, here and in the settings, must be null or point to as much as it says.
sigsieve_status sigsieve_verifier_new(const struct sigsieve_setting *settings,
                                      size_t count,
                                      struct sigsieve_verifier **out);

// Frees a verifier, unless it is null.
//
// # Safety
//
// No call may be using it, or use it later.
void sigsieve_verifier_free(struct sigsieve_verifier *verifier);

// Writes a verdict for each of `count` records. `SIGSIEVE_OK` means only that it did; after any
// other status, all verdicts are `SIGSIEVE_UNVERIFIED`.
//
// # Safety
//
// Each pointer, here and in the records, must be null or point to as much as it says. `verdicts`
// must have room for `count`, and overlap nothing else.
sigsieve_status sigsieve_verify(const struct sigsieve_verifier *verifier,
                                const struct sigsieve_record *records,
                                size_t count,
                                struct sigsieve_verdict *verdicts);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* SIGSIEVE_H */
