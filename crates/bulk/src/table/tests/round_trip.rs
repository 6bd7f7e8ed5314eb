use super::*;
use fanorona_rules::Stones;

#[track_caller]
fn assert_reads_back(sample: &Sample) {
    let table = sample.open().unwrap();
    assert_eq!((table.id(), *table.summary()), (sample.id, sample.summary));
    assert_eq!(table.checkpoints().unwrap(), sample.checkpoints);
    let outcomes: Vec<Outcome> =
        (0..table.blocks()).flat_map(|block| table.outcomes(Metric::Dtc, block).unwrap()).collect();
    assert_eq!(outcomes, sample.outcomes);
    let mut packed = vec![0; table.entries().div_ceil(4) as usize];
    unpack_values(&table, &mut packed).unwrap();
    assert!(outcomes.iter().enumerate().all(|(entry, outcome)| packed_value(&packed, entry) == outcome.value()));
    forge::read_whole(sample.folder.path(), sample.id).unwrap();
}

#[test]
fn every_length_and_width_reads_back() {
    for entries in [0, 1, 3, 4, 5, 511, 512, 513, 1999] {
        for longest in [0, 255, 256, u16::MAX] {
            assert_reads_back(&Sample::new(id(Board::DIMY, "2v3"), random_outcomes(entries, longest), 9));
        }
    }
    for outcome in [Outcome::Win(u16::MAX), Outcome::Draw, Outcome::Loss(0)] {
        assert_reads_back(&Sample::new(id(Board::CATAT, "1v1"), vec![outcome; 1000], 8));
    }
}

#[test]
fn checkpoints_span_several_blocks() {
    let sample = Sample::new(id(Board::SIVY, "1v5"), random_outcomes(100_000, 9), 12);
    assert!(sample.checkpoints.len() > 9000);
    assert_reads_back(&sample);
}

#[test]
fn checkpoints_pass_32_bits() {
    let checkpoints = [5 << 32, 5 << 32, (5 << 32) + 1, 9 << 40, u64::MAX];
    let bytes = codec::encode_checkpoints(&checkpoints);
    assert_eq!(codec::decode_checkpoints(&bytes, checkpoints.len()).unwrap(), checkpoints);
}

#[test]
fn bytes_do_not_depend_on_the_threads() {
    let written = [1, 2, 8].map(|threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        let sample = pool.install(|| Sample::new(id(Board::SIVY, "1v4"), random_outcomes(300_000, 3), 8));
        Kind::ALL.map(|kind| sample.bytes(kind))
    });
    assert!(written[0] == written[1] && written[0] == written[2]);
}

#[test]
fn values_open_without_distances_and_find_them_later() {
    let sample = Sample::tiny();
    let distances = sample.bytes(Kind::Distances);
    fs::remove_file(sample.path(Kind::Distances)).unwrap();
    let table = sample.open().unwrap();
    table.check().unwrap();
    assert!(!table.has(Metric::Dtc).unwrap());
    assert!(table.outcomes(Metric::Dtc, 0).unwrap_err().is_missing());
    fs::write(sample.path(Kind::Distances), distances).unwrap();
    assert_eq!(table.outcomes(Metric::Dtc, 0).unwrap(), sample.outcomes[..16]);
}

#[test]
fn a_writer_clears_what_a_killed_one_left() {
    let sample = Sample::tiny();
    for kind in Kind::ALL {
        fs::write(sample.path(kind).with_added_extension("part"), vec![7; 10_000]).unwrap();
    }
    sample.write(4).unwrap();
    assert_reads_back(&sample);
    let folder = sample.id.folder(sample.folder.path());
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 3);

    fs::write(folder.join("plain"), "").unwrap();
    let permissions = |path: PathBuf| fs::metadata(path).unwrap().permissions();
    assert_eq!(permissions(sample.path(Kind::Values)), permissions(folder.join("plain")));
}

#[test]
fn a_failed_write_leaves_no_values() {
    let sample = Sample::tiny();
    for kind in Kind::ALL {
        fs::remove_file(sample.path(kind)).unwrap();
    }
    fs::create_dir(sample.path(Kind::Distances)).unwrap();
    let error = sample.write(4).unwrap_err();
    assert!(matches!(error.fault(), TableFault::Write(_)) && error.path() == sample.path(Kind::Distances), "{error}");
    assert_eq!(fs::read_dir(sample.id.folder(sample.folder.path())).unwrap().count(), 1);
}

#[test]
fn a_tally_depends_on_every_position_and_not_on_their_order() {
    let outcomes = random_outcomes(200, 5);
    let stones = |number: usize| Stones { mover: 1u128 << (number % 20), opponent: 1 << (64 - number / 20) };
    let tally = |outcomes: &[Outcome], numbers: &mut dyn Iterator<Item = usize>| {
        let mut tally = Tally::default();
        numbers.for_each(|number| tally.add(stones(number), 4, outcomes[number]));
        tally
    };
    let whole = tally(&outcomes, &mut (0..200)).summary();
    assert_eq!(tally(&outcomes, &mut (77..200).rev()).merge(tally(&outcomes, &mut (0..77))).summary(), whole);
    assert_eq!(whole.draws, 4 * outcomes.iter().filter(|&&outcome| outcome == Outcome::Draw).count() as u64);
    let longest = (0..200).filter(|&number| outcomes[number].dtc() == Some(5)).map(stones);
    let least = longest.min_by_key(|stones| (stones.opponent, stones.mover)).unwrap();
    assert_eq!(whole.longest, Some(Longest { dtc: 5, stones: least }));

    for number in 1..200 {
        let mut swapped = outcomes.clone();
        swapped.swap(0, number);
        let (changed, (first, other)) = (tally(&swapped, &mut (0..200)).summary(), (outcomes[0], outcomes[number]));
        assert_eq!(changed.values_digest == whole.values_digest, first.value() == other.value());
        assert_eq!(changed.distances_digest == whole.distances_digest, first.dtc() == other.dtc());
    }
}
