//! Rewrites a class file so that it does its integer arithmetic by the methods of `Checks.java`.
//!
//! Chapters 4 and 6 of the JVM specification have the format. The tables that only the verifier and
//! debuggers read are dropped, so the result must be run without verification.

use std::collections::BTreeMap;

/// An instruction's opcode, its name, and the type of the method that takes its place.
pub(super) type Operation = (u8, &'static str, &'static str);

const INTS: &str = "(III)I";
const LONGS: &str = "(JJI)J";

#[rustfmt::skip]
pub(super) const OVERFLOWING: &[Operation] = &[
    (0x60, "iadd", INTS), (0x64, "isub", INTS), (0x68, "imul", INTS),
    (0x61, "ladd", LONGS), (0x65, "lsub", LONGS), (0x69, "lmul", LONGS), (0x8e, "d2i", "(DI)I"),
];

/// The operations that drop high bits. A program that packs numbers into words does so on purpose.
pub(super) const DROPPING_BITS: &[Operation] = &[(0x78, "ishl", INTS), (0x88, "l2i", "(JI)I")];

/// The operations that cannot overflow, but must recognise a stand-in for a wider number.
#[rustfmt::skip]
pub(super) const READING: &[Operation] = &[
    (0x6c, "idiv", INTS), (0x70, "irem", INTS), (0x7a, "ishr", INTS), (0x7c, "iushr", INTS),
    (0x7e, "iand", INTS), (0x80, "ior", INTS), (0x82, "ixor", INTS), (0x85, "i2l", "(II)J"),
    (0x6d, "ldiv", LONGS), (0x71, "lrem", LONGS), (0x79, "lshl", "(JII)J"), (0x7d, "lushr", "(JII)J"),
    (0x7f, "land", LONGS), (0x81, "lor", LONGS), (0x83, "lxor", LONGS),
];

const TABLE_SWITCH: u8 = 0xaa;
const LOOKUP_SWITCH: u8 = 0xab;

/// Gives `None` if the new class would pass a limit of the format, as a method of over 64 KiB does.
pub(super) fn rewrite(class: &[u8], operations: &[Operation]) -> Option<Vec<u8>> {
    let mut file = ClassReader::new(class);
    file.take(8)?;
    let (count, mut texts) = (file.number(2)?, BTreeMap::new());
    let mut index = 1;
    while index < count {
        let size = match file.number(1)? {
            1 => file.number(2)?,
            3 | 4 | 9..=12 | 17 | 18 => 4,
            5 | 6 => {
                index += 1;
                8
            }
            15 => 3,
            _ => 2,
        };
        texts.insert(index, file.take(size)?);
        index += 1;
    }
    let mut out = class[..8].to_vec();
    put(&mut out, 2, count + 2 + 4 * operations.len())?;
    out.extend(&class[10..file.at]);
    let methods = add_constants(&mut out, count, operations)?;
    let rewriter = Rewriter { texts, methods };

    out.extend(file.take(6)?);
    let interfaces = file.copy(2, &mut out)?;
    out.extend(file.take(2 * interfaces)?);
    for _fields_and_then_methods in 0..2 {
        for _ in 0..file.copy(2, &mut out)? {
            out.extend(file.take(6)?);
            for _ in 0..file.copy(2, &mut out)? {
                let (name, length) = (file.copy(2, &mut out)?, file.number(4)?);
                let body = match *rewriter.texts.get(&name)? {
                    b"Code" => rewriter.code(file.take(length)?)?,
                    _ => file.take(length)?.to_vec(),
                };
                put(&mut out, 4, body.len())?;
                out.extend(body);
            }
        }
    }
    out.extend(&class[file.at..]);
    Some(out)
}

/// Adds constants from the index `first` on, and gives the index of each opcode's method.
fn add_constants(
    out: &mut Vec<u8>,
    first: usize,
    operations: &[Operation],
) -> Option<BTreeMap<u8, usize>> {
    let text = |out: &mut Vec<u8>, text: &str| {
        out.extend([1, 0, text.len() as u8].into_iter().chain(text.bytes()));
    };
    let reference = |out: &mut Vec<u8>, tag: u8, parts: &[usize]| {
        out.push(tag);
        parts.iter().try_for_each(|&it| put(out, 2, it))
    };
    text(out, "sharkfuzz/Checks");
    reference(out, 7, &[first])?;
    let mut methods = BTreeMap::new();
    for (at, &(opcode, name, signature)) in (first + 2..).step_by(4).zip(operations) {
        text(out, name);
        text(out, signature);
        reference(out, 12, &[at, at + 1])?;
        reference(out, 10, &[first + 1, at + 2])?;
        methods.insert(opcode, at + 3);
    }
    Some(methods)
}

struct Rewriter<'a> {
    /// The contents of each constant.
    texts: BTreeMap<usize, &'a [u8]>,
    methods: BTreeMap<u8, usize>,
}

impl Rewriter<'_> {
    fn code(&self, attribute: &[u8]) -> Option<Vec<u8>> {
        let (mut old, mut out) = (ClassReader::new(attribute), Vec::new());
        // The number of the line takes one more place on the stack.
        put(&mut out, 2, old.number(2)? + 1)?;
        old.copy(2, &mut out)?;
        let length = old.number(4)?;
        let (code, count) = (old.take(length)?, old.number(2)?);
        let mut handlers = ClassReader::new(old.take(8 * count)?);
        let (mut lines, mut table_name) = (BTreeMap::new(), None);
        for _ in 0..old.number(2)? {
            let (name, length) = (old.number(2)?, old.number(4)?);
            let mut table = ClassReader::new(old.take(length)?);
            if *self.texts.get(&name)? == b"LineNumberTable" {
                table_name = Some(name);
                for _ in 0..table.number(2)? {
                    lines.insert(table.number(2)?, table.number(2)?);
                }
            }
        }

        // The first pass finds where each instruction goes, and the second makes the jumps fit.
        let (_, moved) = self.instructions(code, &lines, None)?;
        let (code, _) = self.instructions(code, &lines, Some(&moved))?;
        put(&mut out, 4, u16::try_from(code.len()).ok()?.into())?;
        out.extend(code);
        put(&mut out, 2, count)?;
        for _ in 0..count {
            (0..3).try_for_each(|_| put(&mut out, 2, *moved.get(&handlers.number(2)?)?))?;
            handlers.copy(2, &mut out)?;
        }
        put(&mut out, 2, usize::from(table_name.is_some()))?;
        if let Some(name) = table_name {
            put(&mut out, 2, name)?;
            put(&mut out, 4, 2 + 4 * lines.len())?;
            put(&mut out, 2, lines.len())?;
            for (start, line) in lines {
                put(&mut out, 2, *moved.get(&start)?)?;
                put(&mut out, 2, line)?;
            }
        }
        Some(out)
    }

    /// The new code, and the new place of each old instruction.
    fn instructions(
        &self,
        code: &[u8],
        lines: &BTreeMap<usize, usize>,
        moved: Option<&BTreeMap<usize, usize>>,
    ) -> Option<(Vec<u8>, BTreeMap<usize, usize>)> {
        let (mut old, mut out, mut places) = (ClassReader::new(code), Vec::new(), BTreeMap::new());
        while old.at < code.len() {
            let (from, to, opcode) = (old.at, out.len(), old.number(1)? as u8);
            places.insert(from, to);
            if let Some(&method) = self.methods.get(&opcode) {
                let (push_short, invoke_static) = (0x11, 0xb8);
                out.push(push_short);
                let line = lines.range(..=from).next_back().map_or(0, |it| *it.1);
                put(&mut out, 2, line)?;
                out.push(invoke_static);
                put(&mut out, 2, method)?;
                continue;
            }
            out.push(opcode);
            let jump = |old: &mut ClassReader<'_>, out: &mut Vec<u8>, size: usize| {
                let target = from.checked_add_signed(old.signed(size)? as isize)?;
                let offset =
                    moved.map_or(Some(to), |it| it.get(&target).copied())? as i32 - to as i32;
                (size == 4 || i16::try_from(offset).is_ok())
                    .then(|| out.extend(&offset.to_be_bytes()[4 - size..]))
            };
            match opcode {
                0x99..=0xa8 | 0xc6 | 0xc7 => jump(&mut old, &mut out, 2)?,
                0xc8 | 0xc9 => jump(&mut old, &mut out, 4)?,
                TABLE_SWITCH | LOOKUP_SWITCH => {
                    old.at = old.at.next_multiple_of(4);
                    out.resize(out.len().next_multiple_of(4), 0);
                    jump(&mut old, &mut out, 4)?;
                    let first = old.copy(4, &mut out)? as i32;
                    let count = match opcode {
                        TABLE_SWITCH => (old.copy(4, &mut out)? as i32).wrapping_sub(first) + 1,
                        _ => first,
                    };
                    for _ in 0..count {
                        out.extend(old.take(if opcode == LOOKUP_SWITCH { 4 } else { 0 })?);
                        jump(&mut old, &mut out, 4)?;
                    }
                }
                _ => out.extend(old.take(operand_bytes(opcode, code.get(old.at)))?),
            }
        }
        places.insert(code.len(), out.len());
        Some((out, places))
    }
}

/// The size of the operands of an instruction that is no jump. `next` is the byte after its opcode.
fn operand_bytes(opcode: u8, next: Option<&u8>) -> usize {
    match (opcode, next) {
        (0x10 | 0x12 | 0x15..=0x19 | 0x36..=0x3a | 0xa9 | 0xbc, _) => 1,
        (0x11 | 0x13 | 0x14 | 0x84 | 0xb2..=0xb8 | 0xbb | 0xbd | 0xc0 | 0xc1, _) => 2,
        (0xc4, Some(0x84)) => 5,
        (0xc4 | 0xc5, _) => 3,
        (0xb9 | 0xba, _) => 4,
        _ => 0,
    }
}

/// Reads numbers of a given size in bytes, with the high byte first.
struct ClassReader<'a> {
    bytes: &'a [u8],
    at: usize,
}

impl<'a> ClassReader<'a> {
    fn new(bytes: &'a [u8]) -> Self {
        Self { bytes, at: 0 }
    }

    fn take(&mut self, size: usize) -> Option<&'a [u8]> {
        self.at += size;
        self.bytes.get(self.at - size..self.at)
    }

    fn number(&mut self, size: usize) -> Option<usize> {
        Some((self.take(size)?.iter()).fold(0, |number, &byte| number << 8 | usize::from(byte)))
    }

    fn signed(&mut self, size: usize) -> Option<i32> {
        let unused = 32 - 8 * size;
        Some((self.number(size)? as i32) << unused >> unused)
    }

    /// Reads a number, and also writes it to `out`.
    fn copy(&mut self, size: usize, out: &mut Vec<u8>) -> Option<usize> {
        self.number(size).filter(|&it| put(out, size, it).is_some())
    }
}

/// Writes a number in `size` bytes, or gives `None` if it does not fit.
fn put(out: &mut Vec<u8>, size: usize, number: usize) -> Option<()> {
    let number = number as u64;
    (number >> (8 * size) == 0).then(|| out.extend(&number.to_be_bytes()[8 - size..]))
}
