//! What each step of the ladder teaches, in English and French.

use super::{Example, Lesson, row};
use crate::Language;
use fanorona_rules::{Color, Position};

impl Lesson {
    pub fn title(self, language: Language) -> &'static str {
        match self {
            Self::Row => language.pick("A single row: approach", "Une seule rangée : la percussion"),
            Self::Approach => language.pick("Dimy: the lines", "Dimy : les lignes"),
            Self::Withdrawal => language.pick("Dimy: withdrawal", "Dimy : l'aspiration"),
            Self::Chains => language.pick("Dimy: chains", "Dimy : les prises en chaîne"),
            Self::Sivy => language.pick("Sivy: the whole game", "Sivy : le jeu complet"),
        }
    }

    /// What the step adds, in one paragraph that holds for any way of entering turns.
    pub fn text(self, language: Language) -> &'static str {
        match self {
            Self::Row => language.pick(
                "Move one of your stones to an empty point beside it. If it lands against an enemy stone, straight \
                 ahead, you capture that stone and all that stand in an unbroken run behind it. This is capture by \
                 approach. If you can capture, you must. A player with no stone, or with none that can move, loses.",
                "Déplacez un de vos pions vers un point voisin libre. S'il arrive contre un pion adverse, droit \
                 devant lui, vous prenez ce pion et tous ceux qui le suivent sans interruption. C'est la prise par \
                 percussion. Qui peut prendre doit prendre. Qui n'a plus de pion, ou ne peut plus bouger, a perdu.",
            ),
            Self::Approach => language.pick(
                "The board now has five rows. A stone steps along any drawn line, forwards, backwards or sideways. \
                 Only every second point, called a strong point, has diagonals. You still capture by \
                 approach alone, once a turn, in the direction of your step. The game is drawn when a position \
                 stands for the third time.",
                "Le plateau a maintenant cinq rangées. Un pion fait un pas le long d'une ligne tracée, en avant, en \
                 arrière ou de côté. Seul un point sur deux, dit point fort, a des diagonales. On ne prend toujours \
                 que par percussion, une fois par tour, dans la direction du pas. La partie est nulle quand une \
                 position revient pour la troisième fois.",
            ),
            Self::Withdrawal => language.pick(
                "There is a second way to capture. Step straight away from an enemy stone that touches yours, and \
                 you take it with the unbroken run behind it. This is capture by withdrawal. Where one step could \
                 capture both ways, you choose one. A turn is still one step.",
                "Il y a une seconde façon de prendre. Éloignez-vous en ligne droite d'un pion adverse qui touche le \
                 vôtre : vous le prenez, avec ceux qui le suivent sans interruption. C'est la prise par aspiration. \
                 Si un même pas permet les deux prises, vous en choisissez une. Un tour ne compte toujours qu'un pas.",
            ),
            Self::Chains => language.pick(
                "After a capture the same stone may capture again, and again, or stop when you like. It must change \
                 direction at each step, and may not land where it has stood this turn. A step that captures \
                 nothing, a paika, ends the turn and is allowed only when you have no capture. These are all the \
                 rules of Fanoron-dimy.",
                "Après une prise, le même pion peut prendre encore, et encore, ou s'arrêter quand vous voulez. Il \
                 doit changer de direction à chaque pas, et ne peut pas revenir sur un point où il est passé pendant \
                 ce tour. Un pas sans prise, un paika, termine le tour et n'est permis que si aucune prise n'est \
                 possible. Ce sont toutes les règles du Fanoron-dimy.",
            ),
            Self::Sivy => language.pick(
                "The rules stay the same, on the full board of nine columns, with 22 stones a side. Runs are longer \
                 here, and so are chains: before you move, look at what your step lets the other side take. The \
                 loser of a game may ask for the vela, a rematch with rules of its own.",
                "Les règles ne changent pas, sur le grand plateau de neuf colonnes, avec 22 pions par camp. Les \
                 files y sont plus longues, et les chaînes aussi : avant de jouer, regardez ce que votre pas permet \
                 à l'adversaire de prendre. Le perdant d'une partie peut demander la vela, une revanche qui a ses \
                 propres règles.",
            ),
        }
    }

    /// One sentence to keep in mind during the step's game.
    pub fn reminder(self, language: Language) -> &'static str {
        match self {
            Self::Row => language.pick(
                "White can win from each start of this step, but not with every move.",
                "Les Blancs peuvent gagner à chaque départ de cette étape, mais pas avec n'importe quel coup.",
            ),
            Self::Approach => language.pick(
                "Step along a line, and land against enemy stones to take them.",
                "Suivez une ligne, et arrivez contre des pions adverses pour les prendre.",
            ),
            Self::Withdrawal => language.pick(
                "Capture by stepping towards enemy stones, or away from them.",
                "Prenez en vous approchant des pions adverses, ou en vous en éloignant.",
            ),
            Self::Chains => language.pick(
                "After a capture, the same stone may turn and capture again.",
                "Après une prise, le même pion peut tourner et prendre encore.",
            ),
            Self::Sivy => language.pick(
                "Before you move, look at what the other side can then take.",
                "Avant de jouer, regardez ce que l'adversaire pourra prendre ensuite.",
            ),
        }
    }

    /// Why the single row has no withdrawal, with the turn that shows it. The other steps have no such aside.
    pub fn aside(self, language: Language) -> Option<(String, Example)> {
        let example = row::blocking_withdrawal().filter(|_| self == Self::Row)?;
        let turn = &example.turn;
        let why = language.pick(
            format!(
                "Later you will also capture by stepping away from a stone. The row forbids that withdrawal, because \
                 from the usual set-up White would play {turn} and win at once: every black stone is blocked."
            ),
            format!(
                "Plus tard, vous prendrez aussi en vous éloignant d'un pion. La rangée interdit cette aspiration, car \
                 depuis la position habituelle les Blancs joueraient {turn} et gagneraient aussitôt : tous les pions \
                 noirs sont bloqués."
            ),
        );
        Some((why, example))
    }

    /// The whole step for a terminal, as paragraphs divided by blank lines. Only a drawing has line ends inside it.
    pub fn explanation(self, language: Language) -> String {
        let typed = language.pick(
            "Write A for approach or W for withdrawal, as in b3-c3W.",
            "Écrivez A pour la percussion ou W pour l'aspiration, comme dans b3-c3W.",
        );
        let mut parts = vec![self.text(language).to_owned()];
        parts.extend((self == Self::Withdrawal).then(|| typed.to_owned()));
        if let Some((why, example)) = self.aside(language) {
            let reminder = self.reminder(language).to_owned();
            parts.extend([
                before_and_after(&self.example(), language),
                reminder,
                why,
                before_and_after(&example, language),
            ]);
        }
        parts.join("\n\n")
    }
}

/// A turn on the single row, drawn in text.
fn before_and_after(Example { position, turn }: &Example, language: Language) -> String {
    let letters: Vec<String> = ('a'..).take(row::board().columns()).map(String::from).collect();
    let (before, after) = language.pick(("before", "after"), ("avant", "après"));
    format!("  {}   {before}\n  {}   {after} {turn}\n  {}", drawn(position), drawn(&turn.after()), letters.join("   "))
}

fn drawn(row: &Position) -> String {
    let stones = row.board().points().map(|point| match row.stone_at(point) {
        Some(Color::White) => "W",
        Some(Color::Black) => "B",
        None => ".",
    });
    stones.collect::<Vec<_>>().join("---")
}
