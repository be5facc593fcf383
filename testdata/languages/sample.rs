use std::collections::HashMap;

pub const LIMIT: usize = 10;
static mut COUNT: u8 = b'"';
/* outer /* nested */ still_comment */
#[derive(Debug)]
#[deprecated(note = "use Store")]
pub struct Shelf<'a, T> { pub items: &'a [T], spare: u8 }
pub enum Mode { Fast, Safe { depth: u8 } }
pub trait Store { type Key; fn put(&self, key: u8); }
pub(crate) type Map = HashMap<u8, char>;
macro_rules! twice { ($e:expr) => { $e + $e }; }

impl<'a, T: Clone> Shelf<'a, T> {
    pub fn fit(&self, (width, height): (u8, u8)) -> bool {
        let mut total = r#"raw " width"#.len();
        'outer: for item in self.items {
            let each = |n| helper::<T>(n);
            match each(item) {
                Some(found) if found > LIMIT => break 'outer,
                None => println!("{}", measure(height)),
            }
        }
        total > 0
    }
}

mod inner { fn hidden() {} }
