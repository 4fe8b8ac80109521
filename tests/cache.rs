//! Pattern databases on disk.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use puzzlespace::{
    Abstraction, Algorithm, Budget, Cache, Limits, Options, PatternDatabase, Ranking, Registry,
    Reverse, Stop,
};

/// The corners of a 16-dimensional cube, whose distance from 0 is their number of set bits.
#[derive(Default)]
struct Cube {
    expansions: AtomicU64,
}

impl Reverse<u64> for Cube {
    fn goals(&self) -> impl IntoIterator<Item = u64> {
        [0]
    }
    fn predecessors(&self, corner: &u64, emit: impl FnMut(u64)) {
        self.expansions.fetch_add(1, Ordering::Relaxed);
        (0..16).map(|axis| corner ^ 1 << axis).for_each(emit);
    }
}

impl Ranking<u64> for Cube {
    fn size(&self) -> u64 {
        1 << 16
    }
    fn rank(&self, &corner: &u64) -> u64 {
        corner
    }
    fn unrank(&self, rank: u64) -> u64 {
        rank
    }
}

impl Abstraction for Cube {
    type State = u64;

    fn name(&self) -> String {
        "../cube".into()
    }
}

/// Gets the cube's database through a new cache on `folder`, and tells whether it was built.
fn was_built(folder: &Path) -> bool {
    let (cube, limits) = (Cube::default(), Limits::new().cache(&Cache::in_folder(folder)));
    let database = PatternDatabase::build(&cube, &Budget::new(&limits)).unwrap();
    assert!((0..1 << 16).all(|corner| database.get(corner) == u64::from(corner.count_ones())));
    cube.expansions.into_inner() > 0
}

fn files(folder: &Path) -> Vec<PathBuf> {
    fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect()
}

#[test]
fn a_table_is_reused_until_it_is_damaged() {
    let folder = tempfile::tempdir().unwrap();
    assert!(was_built(folder.path()));
    let damages: [fn(&mut Vec<u8>); 3] = [|b| b[100] ^= 1, |b| b.truncate(100), |b| b.push(0)];
    for damage in damages {
        assert!(!was_built(folder.path()));
        let [file] = &files(folder.path())[..] else { panic!("expected one file") };
        let mut bytes = fs::read(file).unwrap();
        damage(&mut bytes);
        fs::write(file, bytes).unwrap();
        assert!(was_built(folder.path()));
    }
}

#[test]
fn a_folder_that_cannot_be_made_only_costs_time() {
    let file = tempfile::NamedTempFile::new().unwrap();
    assert!(was_built(&file.path().join("cache")));
}

#[test]
fn racing_builders_leave_one_whole_file() {
    let folder = tempfile::tempdir().unwrap();
    std::thread::scope(|scope| {
        for _ in 0..3 {
            scope.spawn(|| was_built(folder.path()));
        }
    });
    assert_eq!(files(folder.path()).len(), 1);
    assert!(!was_built(folder.path()));
}

#[test]
fn a_stopped_build_leaves_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let limits = Limits::new().cache(&Cache::in_folder(folder.path())).max_time(Duration::ZERO);
    assert_eq!(
        PatternDatabase::build(&Cube::default(), &Budget::new(&limits)).unwrap_err(),
        Stop::Time
    );
    assert!(files(folder.path()).is_empty());
}

#[test]
fn auto_builds_nothing_for_an_easy_board_but_uses_the_tables_that_it_finds() {
    let folder = tempfile::tempdir().unwrap();
    let solve = |heuristic: &str, algorithm| {
        let text = format!(
            "Tiles(start: [[9, 7, 3, 5], [11, 2, 0, 1], [4, 10, 8, 6]], heuristic: {heuristic})"
        );
        let limits = Limits::new().cache(&Cache::in_folder(folder.path()));
        let options = Options::new().algorithm(algorithm).limits(&limits);
        let outcome = Registry::builtin().load(&text).unwrap().solve(&options).unwrap();
        (outcome.solution().unwrap().length, outcome.stats.expanded)
    };
    let (length, cold) = solve("Default", Algorithm::Auto);
    assert!(files(folder.path()).is_empty());
    assert_eq!(solve("Patterns", Algorithm::Astar).0, length);
    let warm = solve("Default", Algorithm::Auto);
    assert!(warm.0 == length && warm.1 < cold, "{warm:?} against {cold}");
}
