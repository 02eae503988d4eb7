//! Takes a plugin apart from its bytes alone. It shares nothing with the encoder, and panics at any byte out of place.

use std::collections::BTreeMap;

pub struct Plugin {
    pub masters: Vec<(String, u64)>,
    /// Each with the letter of its type.
    pub globals: BTreeMap<String, u8>,
    pub scripts: Vec<Script>,
}

pub struct Script {
    pub name: String,
    pub text: String,
    /// Each with the letter of its type.
    pub locals: Vec<(String, u8)>,
    pub bytecode: Vec<u8>,
    pub statements: Vec<Statement>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Variable {
    Local(u8, usize),
    Global(String),
}

#[derive(Debug)]
pub enum Token {
    Word(String),
    Variable(Variable),
    SquareRoot(Variable),
}

/// A `usize` is the number of statements in the body.
#[derive(Debug)]
pub enum Statement {
    Set(Variable, Vec<Token>),
    If(usize, Vec<Token>),
    ElseIf(usize, Vec<Token>),
    Else(usize),
    EndIf,
    While(usize, Vec<Token>),
    EndWhile,
    Return,
    End,
    StopScript(String),
    MessageBox(String, Vec<Variable>),
}

struct Bytes<'a>(&'a [u8]);

impl<'a> Bytes<'a> {
    fn take(&mut self, count: usize) -> Bytes<'a> {
        Bytes(self.0.split_off(..count).expect("the data ends too soon"))
    }

    fn number(&mut self, width: usize) -> usize {
        self.take(width).0.iter().rev().fold(0, |number, &byte| number << 8 | usize::from(byte))
    }

    fn counted(&mut self, width: usize) -> Bytes<'a> {
        let count = self.number(width);
        self.take(count)
    }

    fn text(&self) -> String {
        str::from_utf8(self.0).unwrap().trim_end_matches('\0').to_owned()
    }

    fn all<T>(mut self, mut read: impl FnMut(&mut Self) -> T) -> Vec<T> {
        std::iter::from_fn(|| (!self.0.is_empty()).then(|| read(&mut self))).collect()
    }

    /// The tags of the record and of its fields, and the data of its fields.
    fn record(&mut self) -> (String, Vec<Bytes<'a>>) {
        let (tag, size) = (self.take(4).text(), self.number(4));
        assert_eq!(self.number(8), 0, "no flag is set");
        let fields = self.take(size).all(|body| (body.take(4).text(), body.counted(4)));
        let (tags, data): (Vec<_>, _) = fields.into_iter().unzip();
        (format!("{tag}: {}", tags.join(" ")), data)
    }

    fn variable(&mut self) -> Variable {
        match self.take(1).0[0] {
            b'G' => {
                let name = self.counted(1);
                assert_eq!(name.0.len(), name.text().len().max(4));
                Variable::Global(name.text())
            }
            letter => Variable::Local(letter, self.number(2)),
        }
    }

    fn token(&mut self) -> Token {
        assert_eq!(self.take(1).0, b" ");
        let token = match self.0[0] {
            b's' | b'l' | b'f' | b'G' => Token::Variable(self.variable()),
            b'X' => {
                assert_eq!(self.take(4).0, b"X\xAC\x11 ");
                Token::SquareRoot(self.variable())
            }
            _ => {
                let length = self.0.iter().take_while(|&&byte| byte != b' ').count();
                return Token::Word(String::from_utf8(self.take(length).0.into()).unwrap());
            }
        };
        if !self.0.starts_with(b" ") {
            assert_eq!(self.take(self.0.len()).0, [0], "a NUL follows a last variable");
        }
        token
    }

    fn expression(&mut self) -> Vec<Token> {
        self.counted(1).all(Bytes::token)
    }

    fn statement(&mut self) -> Statement {
        match self.number(2) {
            0x0101 => Statement::End,
            0x0105 => Statement::Set(self.variable(), self.expression()),
            0x0106 => Statement::If(self.number(1), self.expression()),
            0x0107 => Statement::Else(self.number(1)),
            0x0108 => Statement::ElseIf(self.number(1), self.expression()),
            0x0109 => Statement::EndIf,
            0x010A => Statement::While(self.number(1), self.expression()),
            0x010B => Statement::EndWhile,
            0x0124 => Statement::Return,
            0x101C => Statement::StopScript(self.counted(1).text()),
            0x1000 => {
                let text = self.counted(2).text();
                let shown = (0..self.number(1)).map(|_| self.variable()).collect();
                assert_eq!(self.number(1), 0, "there are no buttons");
                Statement::MessageBox(text, shown)
            }
            opcode => panic!("unknown opcode {opcode:#x}"),
        }
    }
}

pub fn plugin(bytes: &[u8]) -> Plugin {
    let mut records = Bytes(bytes).all(Bytes::record);
    let (layout, mut fields) = records.remove(0);
    assert_eq!(layout, format!("TES3: HEDR{}", " MAST DATA".repeat(fields.len() / 2)));
    let header = fields.remove(0).0;
    assert_eq!((header.len(), &header[..4], &header[4..8]), (300, &1.3f32.to_le_bytes()[..], &[0; 4][..]));
    assert_eq!(Bytes(&header[296..]).number(4), records.len());
    let master = |pair: &[Bytes]| (terminated(&pair[0]), u64::from_le_bytes(pair[1].0.try_into().unwrap()));
    let masters = fields.chunks(2).map(master).collect();
    let mut plugin = Plugin { masters, globals: BTreeMap::new(), scripts: Vec::new() };
    for (layout, fields) in records {
        match (layout.as_str(), &fields[..]) {
            ("GLOB: NAME FNAM FLTV", [name, Bytes([letter]), Bytes([0, 0, 0, 0])]) => {
                assert_eq!(plugin.globals.insert(terminated(name), *letter), None);
            }
            ("SCPT: SCHD SCVR SCDT SCTX", [head, names, code, text]) => {
                plugin.scripts.push(script(head.0, names.0, code.0, text.0));
            }
            ("SCPT: SCHD SCDT SCTX", [head, code, text]) => plugin.scripts.push(script(head.0, &[], code.0, text.0)),
            _ => panic!("a malformed record: {layout}"),
        }
    }
    plugin
}

fn terminated(name: &Bytes) -> String {
    assert_eq!(name.0.len(), name.text().len() + 1);
    name.text()
}

fn script(head: &[u8], names: &[u8], bytecode: &[u8], text: &[u8]) -> Script {
    let mut head = Bytes(head);
    let name = head.take(32).text();
    let [shorts, longs, floats, code_size, names_size] = head.all(|head| head.number(4))[..] else {
        panic!("the head of {name} has the wrong size")
    };
    assert_eq!((code_size, names_size), (bytecode.len(), names.len()));
    let names: Vec<_> = names.split_inclusive(|&byte| byte == 0).map(|name| terminated(&Bytes(name))).collect();
    let letters = [vec![b's'; shorts], vec![b'l'; longs], vec![b'f'; floats]].concat();
    assert_eq!(names.len(), letters.len());
    Script {
        name,
        text: terminated(&Bytes(text)),
        locals: names.into_iter().zip(letters).collect(),
        bytecode: bytecode.into(),
        statements: Bytes(bytecode).all(Bytes::statement),
    }
}
