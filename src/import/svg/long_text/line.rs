//! Chooses where to cut a line, and estimates what usvg will spend on it. A *step* is the shaping of one glyph.

use unicode_bidi::{BidiClass, bidi_class};
use usvg::roxmltree::NodeId;

/// A line that takes no more steps than this is left whole.
const SHORT_LINE_STEPS: u64 = 1 << 14;

/// What each character may take without counting towards the limit.
const FREE_STEPS_PER_CHARACTER: u64 = 128;

/// How many characters usvg searches in the time of a step.
const SEARCHED_PER_STEP: u64 = 256;

/// A piece of this size ends at the next space, or at twice the size between two letters.
const PIECE: Length = Length { characters: 256, spans: 8 };

#[derive(Clone, Copy, Default)]
struct Length {
    characters: u64,
    spans: u64,
}

impl Length {
    fn steps(self) -> u64 {
        self.characters.saturating_mul(self.spans + self.characters / SEARCHED_PER_STEP)
    }

    fn extra_steps(self) -> u64 {
        self.steps().saturating_sub(FREE_STEPS_PER_CHARACTER.saturating_mul(self.characters))
    }

    fn add(&mut self, characters: u64, starts_span: bool) {
        self.spans += u64::from(starts_span || self.characters == 0);
        self.characters += characters;
    }

    /// How many whole pieces this amounts to.
    fn pieces(self) -> u64 {
        (self.characters / PIECE.characters).max(self.spans / PIECE.spans)
    }
}

/// A character of a line.
#[derive(Clone, Copy)]
pub(super) struct Letter {
    pub character: char,
    /// Its text node, and the offset of its end there.
    pub end: (NodeId, usize),
    /// The share of a line's width that lies before its anchor, if this letter starts the line.
    pub anchor: f32,
    /// Whether the attributes around it allow a cut after it.
    pub may_end_piece: bool,
    /// Whether it is moved backwards. usvg lets nothing but the first letter of a piece lie before the piece's start.
    pub must_start_piece: bool,
}

#[derive(Default)]
pub(super) struct Line {
    pub anchor: f32,
    /// Each is the end of a letter.
    pub cuts: Vec<(NodeId, usize)>,
    /// Set if the cuts would change how the line is laid out.
    pub must_stay_whole: bool,
    whole: Length,
    piece: Length,
    /// The extra steps of the pieces before the current one.
    earlier_steps: u64,
    last: Option<Letter>,
    /// The text node of the last letter itself, which may end in a later one.
    span: Option<NodeId>,
    /// Whether the last letter that has a direction runs right to left.
    runs_left: bool,
}

impl Line {
    pub fn is_long(&self) -> bool {
        self.whole.steps() > SHORT_LINE_STEPS
    }

    pub fn can_be_cut(&self) -> bool {
        !self.must_stay_whole && !self.cuts.is_empty()
    }

    pub fn extra_steps(&self, is_cut: bool) -> u64 {
        if is_cut { self.earlier_steps + self.piece.extra_steps() } else { self.whole.extra_steps() }
    }

    /// Adds a span of unknown letters.
    pub fn push_unknown(&mut self, characters: u64) {
        self.must_stay_whole = true;
        self.whole.add(characters, true);
    }

    /// Counts a collapsed space as part of the last letter. A cut inside a run of spaces would keep one on each side.
    pub fn skip_space(&mut self, end: (NodeId, usize), may_end_piece: bool) {
        if let Some(last) = &mut self.last {
            last.end = end;
            last.may_end_piece &= may_end_piece;
        }
    }

    pub fn push(&mut self, letter: Letter) {
        let class = bidi_class(letter.character);
        match self.last {
            None => self.anchor = letter.anchor,
            Some(last) if self.cuts_between(last, letter, class) => {
                self.cuts.push(last.end);
                self.earlier_steps += self.piece.extra_steps();
                self.piece = Length::default();
            }
            Some(_) => self.must_stay_whole |= letter.must_start_piece,
        }
        self.must_stay_whole |= letter.anchor != self.anchor;
        match class {
            BidiClass::L => self.runs_left = false,
            BidiClass::R | BidiClass::AL | BidiClass::AN => self.runs_left = true,
            BidiClass::LRE | BidiClass::LRI | BidiClass::LRO | BidiClass::FSI => self.must_stay_whole = true,
            BidiClass::RLE | BidiClass::RLI | BidiClass::RLO => self.must_stay_whole = true,
            _ => {}
        }
        let starts_span = self.span.replace(letter.end.0).is_some_and(|span| span != letter.end.0);
        self.whole.add(1, starts_span);
        self.piece.add(1, starts_span);
        self.last = Some(letter);
    }

    fn cuts_between(&self, last: Letter, next: Letter, class: BidiClass) -> bool {
        // Pieces follow each other from left to right, and spaces must still collapse.
        let keeps_order = class == BidiClass::L || !self.runs_left;
        if !last.may_end_piece || !keeps_order || next.character.is_ascii_whitespace() {
            return false;
        }
        let is_word_start = last.character.is_ascii_whitespace() && class != BidiClass::NSM;
        let is_letter_start = is_word_start || stands_alone(next.character);
        match self.piece.pieces() {
            _ if next.must_start_piece => is_letter_start,
            0 => false,
            1 => is_word_start,
            _ => is_letter_start,
        }
    }
}

/// Whether a character is of a common kind that never joins the one before it.
fn stands_alone(character: char) -> bool {
    let is_alphabet = matches!(character, '!'..='~' | 'À'..='ɏ' | 'Α'..='ω' | 'А'..='я');
    let is_east_asian = matches!(character, 'ぁ'..='ゖ' | 'ァ'..='ヺ' | '一'..='\u{9fff}' | '가'..='힣');
    let is_box_or_braille = matches!(character, '\u{2500}'..='\u{25ff}' | '\u{2800}'..='\u{28ff}');
    is_alphabet || is_east_asian || is_box_or_braille
}
