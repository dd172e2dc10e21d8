//! Strong names, as in ECMA-335 II.6.2.1.3: the public key in an assembly's name, and its signature.

use dotnetdll::prelude as dll;
use rsa::{BoxedUint, PrivateKey};
use sha1::{Digest, Sha1};

use crate::headers::{self, read};

// Fields of the CLI header.
pub const FLAGS: usize = 16;
pub const SIGNATURE: usize = 32;

pub const IS_SIGNED: usize = 8;

// Windows's numbers for algorithms.
const RSA_SIGNATURE: [u8; 4] = 0x2400u32.to_le_bytes();
const SHA_1: [u8; 4] = 0x8004u32.to_le_bytes();

/// An assembly's public key has its two algorithms and a length before Windows's form of it.
const BEFORE_BLOB: usize = 12;
/// That form has its kind, its algorithm, a mark, the number of bits and the exponent before the modulus.
const BEFORE_MODULUS: usize = 20;
const PUBLIC_BLOB: [u8; 4] = [6, 2, 0, 0];
const PRIVATE_BLOB: [u8; 4] = [7, 2, 0, 0];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Signing {
    Full,
    /// The assembly says that it is signed, and has a signature of zeros.
    Public,
    /// It has room for a signature that another tool will write.
    Delayed,
}

#[derive(Clone)]
pub struct StrongName {
    public_key: Vec<u8>,
    /// Only for [`Signing::Full`].
    private_key: Option<PrivateKey>,
    signing: Signing,
}

impl StrongName {
    /// `file` is a `.snk` file, of a pair of keys or of a public key. The error tells what is wrong with it.
    pub fn new(file: &[u8], signing: Signing) -> Result<StrongName, &'static str> {
        const NOT_A_KEY: &str = "it is not an RSA key in the form of a .snk file";
        let is_pair = file.starts_with(&PRIVATE_BLOB);
        let public_key = match is_pair {
            true => public_key_of(file).ok_or(NOT_A_KEY)?,
            false if is_public_key(file) => file.into(),
            false => return Err(NOT_A_KEY),
        };
        let private_key = match signing {
            Signing::Full if is_pair => {
                Some(private_key_of(file).ok_or("its private key is damaged or too short")?)
            }
            Signing::Full => {
                return Err("it has no private key, so it suits only PublicSign and DelaySign");
            }
            Signing::Public | Signing::Delayed => None,
        };
        Ok(StrongName {
            public_key,
            private_key,
            signing,
        })
    }

    pub(crate) fn name(&self, assembly: &mut dll::Assembly<'_>) {
        assembly.flags.has_full_public_key = true;
        assembly.public_key = Some(self.public_key.clone().into());
    }

    /// The last change to an image.
    pub(crate) fn sign(&self, image: &mut Vec<u8>) -> Result<(), rsa::Error> {
        let size = self.public_key.len() - BEFORE_BLOB - BEFORE_MODULUS;
        let at = add_signature(image, &vec![0; size], self.signing != Signing::Delayed);
        if let Some(key) = &self.private_key {
            let (headers_end, sections) = headers::padding(image);
            let signed = [
                &image[..headers_end],
                &image[sections..at],
                &image[at + size..],
            ];
            let signature = key.pkcs1v15_sign::<Sha1>(&signed.concat())?;
            for (place, byte) in image[at..at + size].iter_mut().zip(signature.iter().rev()) {
                *place = *byte;
            }
        }
        Ok(())
    }
}

/// Gives its offset.
pub fn add_signature(image: &mut Vec<u8>, signature: &[u8], is_signed: bool) -> usize {
    let place = headers::append(image, |_| signature.into());
    let header = headers::cli_header(image);
    let flags = read(image, header + FLAGS) | if is_signed { IS_SIGNED } else { 0 };
    headers::write(image, header + FLAGS, flags);
    headers::write(image, header + SIGNATURE, place.address);
    headers::write(image, header + SIGNATURE + 4, signature.len());
    place.offset
}

/// What a reference to an assembly has in place of its public key.
pub fn token_of(public_key: &[u8]) -> Vec<u8> {
    Sha1::digest(public_key).into_iter().rev().take(8).collect()
}

/// In bytes, if the blob has the mark and a whole modulus.
fn modulus_size(blob: &[u8], mark: &[u8; 4]) -> Option<usize> {
    let (header, numbers) = blob.split_at_checked(BEFORE_MODULUS)?;
    let size = read(header, 12).div_ceil(8);
    (header[8..12] == *mark && (1..=numbers.len()).contains(&size)).then_some(size)
}

fn is_public_key(file: &[u8]) -> bool {
    file.get(BEFORE_BLOB..).is_some_and(|blob| {
        blob.starts_with(&PUBLIC_BLOB)
            && read(file, 8) == blob.len()
            && modulus_size(blob, b"RSA1").is_some_and(|it| BEFORE_MODULUS + it == blob.len())
    })
}

fn public_key_of(pair: &[u8]) -> Option<Vec<u8>> {
    let length = BEFORE_MODULUS + modulus_size(pair, b"RSA2")?;
    let words = [
        RSA_SIGNATURE,
        SHA_1,
        u32::try_from(length).ok()?.to_le_bytes(),
        PUBLIC_BLOB,
        RSA_SIGNATURE,
        *b"RSA1",
    ];
    Some([words.as_flattened(), &pair[12..length]].concat())
}

/// After the modulus come the two primes and three numbers made from them, each half as long, and then
/// the private exponent.
fn private_key_of(pair: &[u8]) -> Option<PrivateKey> {
    let whole = modulus_size(pair, b"RSA2")?;
    let half = whole.div_ceil(2);
    let mut rest = &pair[BEFORE_MODULUS - 4..];
    let mut next = |size| Some(BoxedUint::from_le_slice_vartime(rest.split_off(..size)?));
    let (exponent, modulus) = (next(4)?, next(whole)?);
    let primes = vec![next(half)?, next(half)?];
    next(3 * half)?;
    PrivateKey::from_components(modulus, exponent, next(whole)?, primes).ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_that_is_cut_short_or_whose_numbers_disagree_is_refused() {
        let words = [
            PRIVATE_BLOB,
            RSA_SIGNATURE,
            *b"RSA2",
            1024u32.to_le_bytes(),
            65537u32.to_le_bytes(),
        ];
        for filling in [0, 1, 0xFF] {
            let pair = [words.as_flattened(), &[filling; 576]].concat();
            for length in 0..=pair.len() {
                assert!(StrongName::new(&pair[..length], Signing::Full).is_err());
            }
            let public = public_key_of(&pair).unwrap();
            for length in 0..=public.len() {
                let read = StrongName::new(&public[..length], Signing::Public);
                assert_eq!(read.is_ok(), length == public.len());
            }
        }
    }
}
