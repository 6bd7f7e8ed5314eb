//! `sample`.

use crate::support::Sandbox;

fn words(line: &str) -> Vec<&str> {
    line.split(' ').collect()
}

#[test]
fn lines_and_objects_agree_with_probe() {
    let sandbox = Sandbox::with_tables();
    sandbox.run(&words("build --board dimy --stones 4 --dte")).exits(0);
    let command = "sample --board dimy --slice 2v2 --count 30 --balanced --quiet --seed 5";
    let lines = sandbox.run(&words(command)).exits(0).stdout;
    let objects = sandbox.run(&words(&format!("{command} --json"))).exits(0).stdout;
    let probed = sandbox.feed(&words("probe --batch - --json"), &lines).exits(0).stdout;
    assert_eq!([&lines, &objects, &probed].map(|text| text.lines().count()), [30; 3]);
    for (number, (line, (object, probed))) in lines.lines().zip(objects.lines().zip(probed.lines())).enumerate() {
        let [object, probed] = [object, probed].map(|text| serde_json::from_str::<serde_json::Value>(text).unwrap());
        let fields = ["fen", "value", "dtc", "dte"];
        assert_eq!(fields.map(|field| &object[field]), fields.map(|field| &probed[field]));
        assert_eq!(
            line,
            fields.map(|field| object[field].to_string().replace('"', "").replace("null", "-")).join("\t")
        );
        assert_eq!(object["value"], ["win", "draw", "loss"][number % 3]);
    }
}

#[test]
fn a_seed_gives_the_same_positions_on_any_threads_and_in_any_release() {
    let sandbox = Sandbox::with_tables();
    let first = sandbox.run(&words("sample --slice 2v2 --count 5000")).exits(0).says("--seed ");
    let seed = first.stderr.split_whitespace().last().unwrap();
    let again = sandbox.run(&words(&format!("sample --slice 2v2 --count 4500 --threads 1 --seed {seed}"))).exits(0);
    assert!(first.stdout.starts_with(&again.stdout) && again.stdout.lines().count() == 4500);
    let fixed = sandbox.run(&words("sample --slice 2v2 --count 2 --seed 1")).exits(0);
    assert_eq!(fixed.stdout, "9/6B1W/9/W8/3B5 w\twin\t1\t-\n9/2B1B4/9/W8/4W4 w\tdraw\t-\t-\n");
}

#[test]
fn what_cannot_be_drawn_is_named() {
    let sandbox = Sandbox::with_tables();
    let missing = sandbox.run(&words("sample --slice 4v3 --count 1")).exits(3).says("build --board sivy --slice 4v3");
    assert_eq!(missing.stdout, "");
    sandbox.run(&words("sample --board dimy --slice 13v1 --count 1")).exits(2).says("no slice 13v1");
    sandbox.run(&words("sample --slice 1v3 --count 2 --quiet --balanced")).exits(0).says("a win is too rare");
}

#[test]
fn across_slices_every_position_is_as_likely() {
    let sandbox = Sandbox::with_tables();
    // Sivy's `1v1` has 1,644 quiet positions, and `2v1` and `1v2` have 29,594 and 29,638.
    let lines = sandbox.run(&words("sample --stones 3 --quiet --count 4000 --seed 1")).exits(0).stdout;
    let count = |white, black| {
        lines.lines().filter(|line| [white, black] == ['W', 'B'].map(|stone| line.matches(stone).count())).count()
    };
    let counts = [count(1, 1), count(2, 1), count(1, 2)];
    assert!(matches!(counts, [70..150, 1820..2070, 1820..2070]) && counts.iter().sum::<usize>() == 4000, "{counts:?}");
    let named = "sample --slice 1v2 --slice 2v1 --slice 1v2 --stones 2 --quiet --count 4000 --seed 1";
    assert_eq!(sandbox.run(&words(named)).exits(0).stdout, lines);
    sandbox.run(&words("sample --stones 5 --count 1")).exits(3).says("build --board sivy --stones 5");
    sandbox.run(&words("sample --count 1")).exits(2).says("--slice");
}
