use super::*;
use fanorona_rules::{Position, Slice};

fn summary(wins: u64) -> Summary {
    Summary { wins, values_digest: u64::MAX - wins, distances_digest: wins, ..Summary::default() }
}

#[test]
fn the_known_manifests_are_in_canonical_form_and_agree() {
    let texts = [fanorona_data::MANIFEST, fanorona_data::ENDS];
    for (metric, text) in [Metric::Dtc, Metric::Dte].into_iter().zip(texts) {
        assert!(Manifest::known(metric).to_string().lines().eq(text.lines()));
    }
    for (id, ends) in Manifest::known(Metric::Dte).iter() {
        assert!(Manifest::known(Metric::Dtc).get(id).is_some_and(|values| ends.has_values_of(values)), "{id}");
    }
}

#[test]
fn a_line_reads_back_and_is_replaced() {
    let (folder, id) = (TempDir::new().unwrap(), id(Board::DIMY, "2v1"));
    assert!(!Manifest::is_in(folder.path()));
    let position: Position = "5/W4/5/1B3/2W2 w".parse().unwrap();
    let with_longest = Summary { longest: Some(Longest { dtc: 11, stones: position.stones() }), ..summary(2) };
    for summary in [summary(1), with_longest] {
        Manifest::record(folder.path(), Metric::Dtc, &[(id, summary)]).unwrap();
        assert_eq!(Manifest::read(folder.path(), Metric::Dtc).unwrap().iter().collect::<Vec<_>>(), [(id, &summary)]);
    }
    assert!(Manifest::is_in(folder.path()));
}

#[test]
fn recording_what_is_there_leaves_the_file_untouched() {
    let (folder, id) = (TempDir::new().unwrap(), id(Board::DIMY, "2v1"));
    Manifest::record(folder.path(), Metric::Dtc, &[(id, summary(1))]).unwrap();
    let path = Manifest::path(folder.path(), Metric::Dtc);
    let from_windows = fs::read_to_string(&path).unwrap().replace('\n', "\r\n");
    fs::write(&path, &from_windows).unwrap();
    Manifest::record(folder.path(), Metric::Dtc, &[(id, summary(1))]).unwrap();
    assert_eq!(fs::read_to_string(&path).unwrap(), from_windows);
}

#[test]
fn writers_at_once_lose_no_line() {
    let (folder, slices) = (TempDir::new().unwrap(), Slice::up_to(Board::SIVY, 7));
    std::thread::scope(|scope| {
        for &slice in &slices {
            let (folder, id) = (folder.path(), TableId::new(Board::SIVY, Rules::Standard, slice));
            scope.spawn(move || Manifest::record(folder, Metric::Dtc, &[(id, summary(1))]).unwrap());
        }
    });
    assert!(Manifest::read(folder.path(), Metric::Dtc).unwrap().iter().map(|(id, _)| id.slice).eq(slices));
}

#[test]
fn a_damaged_manifest_is_named_and_kept() {
    let (folder, id) = (TempDir::new().unwrap(), id(Board::DIMY, "2v1"));
    Manifest::record(folder.path(), Metric::Dtc, &[(id, summary(1))]).unwrap();
    let path = Manifest::path(folder.path(), Metric::Dtc);
    let sound = fs::read_to_string(&path).unwrap();
    let foreign_position = sound.replace("-\t-", "3\t5/5/4W/5/1B3 w");
    for (text, cause) in
        [(sound + "5x5\tstandard\n", "line 3"), (foreign_position, "line 2"), ("a\tb\n".into(), "heading")]
    {
        fs::write(&path, &text).unwrap();
        let error = Manifest::record(folder.path(), Metric::Dtc, &[(id, summary(2))]).unwrap_err();
        assert!(error.path() == path && error.to_string().contains(cause), "{error}");
        assert_eq!(fs::read_to_string(&path).unwrap(), text);
    }
}
