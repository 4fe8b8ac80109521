//! The memory that Linux can still give this process, from `/proc` and its control groups.
//!
//! A control group (cgroup) limits the memory of the processes in it and in the groups below it.
//! Containers and systemd's services are such groups, and they nest.

use std::fs;
use std::path::{Path, PathBuf};

/// What one version of cgroups calls its file system, files and statistics.
struct Version {
    file_system: &'static str,
    /// The name of the memory controller in `/proc/self/cgroup`. Version 2 leaves it empty.
    controller: &'static str,
    limit_files: &'static [&'static str],
    usage_file: &'static str,
    /// The page cache, which counts as used but is given up when memory is short.
    cache_fields: [&'static str; 2],
}

const VERSIONS: [Version; 2] = [
    Version {
        file_system: "cgroup",
        controller: "memory",
        limit_files: &["memory.limit_in_bytes"],
        usage_file: "memory.usage_in_bytes",
        cache_fields: ["total_active_file", "total_inactive_file"],
    },
    Version {
        file_system: "cgroup2",
        controller: "",
        // Above `high` a group is not killed, but slowed almost to a halt.
        limit_files: &["memory.max", "memory.high"],
        usage_file: "memory.current",
        cache_fields: ["active_file", "inactive_file"],
    },
];

/// The least of what the machine has available and what each of the process's groups has left.
/// `root` is the root of the file system.
pub(super) fn available_bytes(root: &Path) -> Option<u64> {
    let machine = field(&read(&root.join("proc/meminfo")), "MemAvailable:");
    let memberships = read(&root.join("proc/self/cgroup"));
    let mounts = read(&root.join("proc/self/mountinfo"));
    let groups = VERSIONS.iter().flat_map(|version| {
        let folders = version.group_folders(&memberships, &mounts).unwrap_or_default();
        folders.into_iter().filter_map(|folder| version.bytes_left(&root.join(folder)))
    });
    groups.chain(machine.map(|kibibytes| kibibytes.saturating_mul(1024))).min()
}

pub(super) fn resident_bytes_of(process: u32) -> Option<u64> {
    let status = read(Path::new(&format!("/proc/{process}/status")));
    field(&status, "VmRSS:").map(|kibibytes| kibibytes * 1024)
}

impl Version {
    /// The folders of the process's group and of those above it, relative to the root.
    fn group_folders(&self, memberships: &str, mounts: &str) -> Option<Vec<PathBuf>> {
        let names_memory = |list: &str| list.split(',').any(|name| name == self.controller);
        // Each line is `number:controllers:path`.
        let group = memberships.lines().find_map(|line| {
            let (controllers, path) = line.split_once(':')?.1.split_once(':')?;
            names_memory(controllers).then_some(Path::new(path))
        })?;
        // Each line is `id parent device root mount-point … - file-system source options`.
        mounts.lines().find_map(|line| {
            let (mount, source) = line.split_once(" - ")?;
            let (mut mount, mut source) = (mount.split(' ').skip(3), source.split(' '));
            let (mounted_group, mount_point) = (unescape(mount.next()?), unescape(mount.next()?));
            let (file_system, options) = (source.next()?, source.nth(1)?);
            let has_memory = self.controller.is_empty() || names_memory(options);
            // A container may see only the part of the hierarchy that begins at its own group.
            let below = group.strip_prefix(mounted_group).ok()?;
            let top = Path::new(mount_point.trim_start_matches('/'));
            (file_system == self.file_system && has_memory)
                .then(|| below.ancestors().map(|path| top.join(path)).collect())
        })
    }

    /// The limit of the group in `folder` less what it uses, if it has a limit.
    fn bytes_left(&self, folder: &Path) -> Option<u64> {
        // "No limit" is written `max`, which is no number.
        let number = |name: &str| read(&folder.join(name)).trim().parse::<u64>().ok();
        let statistics = read(&folder.join("memory.stat"));
        // Version 1 also gives the least limit of the groups above, even of those out of sight.
        let inherited = field(&statistics, "hierarchical_memory_limit");
        let limit = self.limit_files.iter().copied().filter_map(number).chain(inherited).min()?;
        let cache = self.cache_fields.iter().filter_map(|name| field(&statistics, name));
        let used = cache.fold(number(self.usage_file).unwrap_or(0), u64::saturating_sub);
        Some(limit.saturating_sub(used))
    }
}

/// The text of a file, which is empty if the file cannot be read.
fn read(path: &Path) -> String {
    String::from_utf8_lossy(&fs::read(path).unwrap_or_default()).into_owned()
}

/// The number after `name`, on the line that begins with that word.
fn field(text: &str, name: &str) -> Option<u64> {
    text.lines().find_map(|line| {
        let mut words = line.split_whitespace();
        (words.next()? == name).then(|| words.next()?.parse().ok())?
    })
}

/// `mountinfo` writes spaces and backslashes in octal, and systemd's names have backslashes.
fn unescape(path: &str) -> String {
    path.replace(r"\040", " ").replace(r"\134", r"\")
}

#[cfg(test)]
mod tests {
    use super::*;

    const MEMINFO: (&str, &str) = ("proc/meminfo", "MemTotal: 900 kB\nMemAvailable:   500 kB\n");
    const V2_MOUNT: (&str, &str) = (
        "proc/self/mountinfo",
        "20 1 8:1 / / rw - ext4 /dev/sda1 rw\n30 20 0:26 / /cg rw shared:4 - cgroup2 cgroup2 rw\n",
    );

    fn available(files: &[(&str, &str)]) -> Option<u64> {
        let root = tempfile::tempdir().unwrap();
        for (name, text) in files {
            let path = root.path().join(name);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, text).unwrap();
        }
        available_bytes(root.path())
    }

    #[test]
    fn no_memory_is_told_from_no_information() {
        assert_eq!(available(&[MEMINFO]), Some(512_000));
        assert_eq!(available(&[("proc/meminfo", "MemAvailable: 0 kB\n")]), Some(0));
        assert_eq!(available(&[("proc/meminfo", "")]), None);
        assert_eq!(
            available(&[("proc/self/cgroup", "::\n0\n"), ("proc/self/mountinfo", " - ")]),
            None
        );
    }

    #[test]
    fn the_tightest_of_nested_groups_counts_less_what_it_uses() {
        let nested = |outer_limit, inner_limit| {
            available(&[
                MEMINFO,
                V2_MOUNT,
                ("proc/self/cgroup", "0::/outer/in:ner\n"),
                ("cg/outer/memory.max", outer_limit),
                ("cg/outer/memory.current", "7000\n"),
                ("cg/outer/memory.stat", "anon 4000\ninactive_file 2000\nactive_file 1000\n"),
                ("cg/outer/in:ner/memory.max", "max\n"),
                ("cg/outer/in:ner/memory.high", inner_limit),
                ("cg/outer/in:ner/memory.current", "500\n"),
                ("cg/other/memory.max", "1\n"),
            ])
        };
        assert_eq!(nested("10000\n", "9000\n"), Some(6000));
        assert_eq!(nested("10000\n", "2000\n"), Some(1500));
        assert_eq!(nested("3000\n", "max\n"), Some(0));
        assert_eq!(nested("max\n", "max\n"), Some(512_000));
    }

    #[test]
    fn version_1_is_found_in_a_container_that_sees_only_its_own_groups() {
        let mounts = "31 30 0:27 /box\\134x2d1 /cg/cpu rw - cgroup cgroup rw,cpu\n\
                      32 30 0:28 /box\\134x2d1 /cg/my\\040memory rw - cgroup cgroup rw,memory\n\
                      33 30 0:29 / /cg/unified rw - cgroup2 cgroup2 rw\n";
        let with_statistics = |statistics| {
            available(&[
                MEMINFO,
                ("proc/self/mountinfo", mounts),
                ("proc/self/cgroup", "5:cpu:/box\\x2d1\n4:memory:/box\\x2d1/job\n0::/\n"),
                ("cg/my memory/memory.limit_in_bytes", "9223372036854771712\n"),
                ("cg/my memory/job/memory.limit_in_bytes", "8000\n"),
                ("cg/my memory/job/memory.usage_in_bytes", "3000\n"),
                ("cg/my memory/job/memory.stat", statistics),
            ])
        };
        assert_eq!(with_statistics("inactive_file 1\ntotal_inactive_file 1000\n"), Some(6000));
        assert_eq!(with_statistics("hierarchical_memory_limit 5000\n"), Some(2000));
    }
}
