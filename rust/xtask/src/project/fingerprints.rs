//! The fingerprints that `tools/sample_check/main.gd` prints.

use std::collections::BTreeMap;

use anyhow::{Result, bail, ensure};

/// The fingerprint of each case, by the case's name.
pub(crate) struct Fingerprints(BTreeMap<String, String>);

impl Fingerprints {
    /// Reads the lines of the form `fingerprint HASH CASE`.
    pub(crate) fn read(output: &[String]) -> Result<Self> {
        let mut cases = BTreeMap::new();
        let printed = output
            .iter()
            .filter_map(|line| line.strip_prefix("fingerprint ")?.split_once(' '));
        for (hash, case) in printed {
            // Two equal maps mean that a case's settings had no effect, so it tests nothing.
            if let Some((twin, _)) = cases.iter().find(|(_, other)| *other == hash) {
                bail!("the cases \"{twin}\" and \"{case}\" give the same map");
            }
            cases.insert(case.to_owned(), hash.to_owned());
        }
        ensure!(
            !cases.is_empty(),
            "no fingerprint was printed:\n{}",
            output.join("\n")
        );
        Ok(Self(cases))
    }

    pub(crate) fn len(&self) -> usize {
        self.0.len()
    }

    pub(crate) fn require_same_as(&self, expected: &Self) -> Result<()> {
        let differing = expected
            .0
            .iter()
            .filter(|(case, hash)| self.0.get(*case) != Some(hash));
        let names: Vec<_> = differing.map(|(case, _)| case.as_str()).collect();
        ensure!(
            names.is_empty(),
            "there was another map, or none, for: {}",
            names.join(", ")
        );
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(output: &str) -> Result<Fingerprints> {
        Fingerprints::read(&output.lines().map(String::from).collect::<Vec<_>>())
    }

    #[test]
    fn changed_or_missing_map_is_a_difference() -> Result<()> {
        let expected = read("Godot Engine\nfingerprint 1a caves\nfingerprint 2b caves with lakes")?;
        read("fingerprint 2b caves with lakes\nfingerprint 1a caves")?
            .require_same_as(&expected)?;
        assert!(
            read("fingerprint 1a caves\nfingerprint 3c caves with lakes")?
                .require_same_as(&expected)
                .is_err()
        );
        assert!(
            read("fingerprint 1a caves")?
                .require_same_as(&expected)
                .is_err()
        );
        Ok(())
    }

    #[test]
    fn output_that_would_prove_nothing_is_refused() {
        assert!(read("Godot Engine").is_err());
        assert!(read("fingerprint 1a caves\nfingerprint 1a caves with lakes").is_err());
    }
}
