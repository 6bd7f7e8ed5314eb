//! The notes that releases up to 0.2 wrote into records: those of `analyze`, and the page's in English and French.

use fanorona_rules::notation::Mark;

/// Their sentences. A `0` stands for turns and numbers, and a name in braces for each of its [`CHOICES`].
///
/// The page's "No mistake was found" is left out, since a person may well have written that.
const SENTENCES: &[&str] = &[
    "{earliest}",
    "{earliest} The game may have been lost before it.",
    "{earliest} It decided the game.",
    "{earliest} It decided the game; 0 is proved not to lose.",
    "The game was decided by {side}'s 0 is proved not to lose.",
    "The game was decided by {side}'s 0 which loses {unless}.",
    "The game was decided by {side}'s 0 which loses {unless}; 0 is proved not to lose.",
    "proved: {claim}; before this turn, {claim}",
    "proved: {claim}, and wins {unless}",
    "estimated at +0.00 stones",
    "estimated to win",
    "estimated to lose",
    "{headline}: {turn}",
    "Before this turn: {outcome}. After it: {outcome}.",
    "Before this turn: {outcome}. After it: {side} wins, {unless}.",
    "{known}The engine prefers 0 (≈ {score}).",
    "{titre} : {turn}",
    "Avant ce coup : {issue}. Après : {issue}.",
    "Avant ce coup : {issue}. Après : Les {camp} gagnent, sauf si une répétition ou la limite annule.",
    "{connu}Le moteur préfère 0 (≈ {valeur}).",
];

const CHOICES: &[(&str, &[&str])] = &[
    ("{earliest}", &["The earliest turn proved to lose is {side}'s 0"]),
    ("{turn}", &["0", "0 a0-a0?"]),
    ("{side}", &["White", "Black"]),
    ("{unless}", &["unless a repetition or the limit draws"]),
    ("{claim}", &["{side} wins", "{side} does not lose", "a draw"]),
    ("{headline}", &["The deciding turn, {sure}", "The largest swing, only estimated", "A proved mistake"]),
    ("{sure}", &["proved", "if nothing draws"]),
    ("{outcome}", &["{side} wins", "{side} does not lose", "Draw"]),
    ("{known}", &["", "Proved: {outcome}. ", "{estimate} ", "Proved: {side} does not lose. {estimate} "]),
    ("{estimate}", &["Estimate, not proved: ≈ {score} for {side}."]),
    ("{score}", &["0", "win", "loss"]),
    ("{camp}", &["Blancs", "Noirs"]),
    ("{titre}", &["Le coup décisif, {sûr}", "Le plus grand écart, seulement estimé", "Une erreur prouvée"]),
    ("{sûr}", &["preuve à l’appui", "si rien n’annule"]),
    ("{issue}", &["Les {camp} gagnent", "Les {camp} ne perdent pas", "Nulle"]),
    ("{connu}", &["", "Prouvé : {issue}. ", "{estimation} ", "Prouvé : Les {camp} ne perdent pas. {estimation} "]),
    ("{estimation}", &["Estimation, sans preuve : ≈ {valeur} pour les {camp}."]),
    ("{valeur}", &["0", "gain", "perte"]),
];

/// Every sentence that those releases wrote and the present one does not.
pub fn sentences() -> Vec<String> {
    let (mut open, mut whole) = (Vec::from_iter(SENTENCES.iter().map(|it| it.to_string())), Vec::new());
    while let Some(sentence) = open.pop() {
        match CHOICES.iter().find(|(name, _)| sentence.contains(name)) {
            Some((name, choices)) => open.extend(choices.iter().map(|choice| sentence.replacen(name, choice, 1))),
            None => whole.push(sentence),
        }
    }
    whole
}

/// Whether one of their notes came with a mark. They kept no list of their marks, but gave none without a note.
pub fn came_with(note: &str, mark: Mark) -> bool {
    let has = |phrases: &[&str]| phrases.iter().any(|phrase| note.contains(phrase));
    let is_proof = has(&["before this turn", "Before this turn", "Avant ce coup"]);
    let is_estimate = has(&["estimated at", "estimated to win", "estimated to lose", "prefers", "préfère"]);
    match mark {
        Mark::Mistake | Mark::Blunder => is_proof,
        Mark::Dubious => is_proof || is_estimate,
        _ => false,
    }
}
