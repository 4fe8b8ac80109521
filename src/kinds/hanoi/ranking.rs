//! Ranks a state by reading it as a number whose base is the number of pegs. Each disk's peg is a
//! digit, and the smallest disk's is the least significant.

use super::towers::Towers;

/// The size limit of the `chunks` table, which decides how many digits `unrank` converts at once.
const MAX_TABLE_LEN: u64 = 4096;

/// Look-up tables that convert between bit planes and digits, several disks at a time.
pub(super) struct RankTables {
    /// For each byte: its value when its eight bits are read as digits in the base.
    bytes: Box<[u32; 256]>,
    byte_base: u64,
    /// For each number of `chunk_disks` digits: the bit planes of those disks.
    chunks: Vec<[u8; 3]>,
    chunk_disks: u32,
}

impl RankTables {
    pub fn new(pegs: usize) -> Self {
        let base = pegs as u32;
        let chunk_disks = MAX_TABLE_LEN.ilog(base.into());
        let as_digits = |byte: usize| (0..8).map(|d| (byte as u32 >> d & 1) * base.pow(d)).sum();
        let planes = |number: u32| {
            let peg = |disk: u32| (number / base.pow(disk) % base) as u8;
            [0, 1, 2].map(|k| (0..chunk_disks).map(|disk| (peg(disk) >> k & 1) << disk).sum())
        };
        Self {
            bytes: Box::new(std::array::from_fn(as_digits)),
            byte_base: base.pow(8).into(),
            chunks: (0..base.pow(chunk_disks)).map(planes).collect(),
            chunk_disks,
        }
    }

    /// The rank of the `disks` smallest disks. The bits of all larger disks must be zero.
    #[inline]
    pub fn rank(&self, Towers(planes): Towers, disks: usize) -> u64 {
        (0..disks.div_ceil(8)).rev().fold(0, |rank, byte| {
            let [ones, twos, fours] =
                planes.map(|plane| self.bytes[usize::from((plane >> (8 * byte)) as u8)]);
            rank * self.byte_base + u64::from(ones + 2 * twos + 4 * fours)
        })
    }

    #[inline]
    pub fn unrank(&self, mut rank: u64) -> Towers {
        let (mut planes, mut shift) = ([0; 3], 0);
        let base = self.chunks.len() as u64;
        while rank > 0 {
            for (plane, part) in planes.iter_mut().zip(self.chunks[(rank % base) as usize]) {
                *plane |= u64::from(part) << shift;
            }
            rank /= base;
            shift += self.chunk_disks;
        }
        Towers(planes)
    }
}
