//! The table of the built-in problems. Tests, benchmarks and scripts take their lists from here.

use std::sync::{Arc, OnceLock};
use std::time::Duration;

use sharkfuzz_core as core;
use sharkfuzz_describe::{Description, Numbers};
use sharkfuzz_engine::online_judge::TimeLimit;
use sharkfuzz_engine::problem::Problem;
use sharkfuzz_problems::{Answer, ProblemInput};

use crate::constraints::{fish, spiral};
use crate::game::{Game, Published};
use crate::passes;
use crate::shapes::{self, extremes};

#[rustfmt::skip]
pub static PROBLEMS: [Builtin; 12] = [
    Builtin::new(21609, "middle-school", ["Shark Middle School", "상어 중학교"], flat(1), 1024,
        middle_school),
    Builtin::new(21611, "blizzard", ["Wizard Shark and Blizzard", "마법사 상어와 블리자드"], flat(1), 1024,
        blizzard),
    Builtin::new(20058, "firestorm", ["Wizard Shark and Firestorm", "마법사 상어와 파이어스톰"], extended(1), 512,
        firestorm),
    Builtin::new(16236, "baby-shark", ["Baby Shark", "아기 상어"], extended(2), 512,
        || with_extremes(Game::new(core::baby_shark::play), &[extremes::corridor, extremes::feast])),
    Builtin::new(19236, "teenage-shark", ["Teenage Shark", "청소년 상어"], flat(1), 512,
        || Game::new(core::teenage_shark::play)),
    Builtin::new(19237, "adult-shark", ["Adult Shark", "어른 상어"], extended(1), 512,
        || with_extremes(Game::new(core::adult_shark::play), &[extremes::meeting_in_time, extremes::meeting_too_late])),
    Builtin::new(17143, "fishing-king", ["Fishing King", "낚시왕"], extended(1), 512,
        || with_extremes(Game::new(core::fishing_king::play), &[extremes::full_sea])),
    Builtin::new(20056, "fireball", ["Wizard Shark and Fireball", "마법사 상어와 파이어볼"], extended(1), 512,
        || with_extremes(Game::new(core::fireball::play), &[extremes::collision])),
    Builtin::new(20057, "tornado", ["Wizard Shark and Tornado", "마법사 상어와 토네이도"], extended(1), 512,
        || Game::new(core::tornado::play)),
    Builtin::new(21608, "elementary-school", ["Shark Elementary School", "상어 초등학교"], flat(1), 1024,
        || Game::new(core::elementary_school::play)),
    Builtin::new(21610, "rain-dance", ["Wizard Shark and Rain Dance", "마법사 상어와 비바라기"], flat(1), 1024,
        || Game::new(core::rain_dance::play)),
    Builtin::new(23290, "duplication", ["Wizard Shark and Duplication", "마법사 상어와 복제"], extended(2), 1024,
        duplication),
];

fn middle_school() -> Game {
    let mut game = Game::with_kernels(core::middle_school::play);
    game.shapes = Some(&shapes::middle_school::SHAPES);
    game.hooks.cells = Some("cell");
    game.hooks.passes = Some(passes::middle_school);
    game
}

fn blizzard() -> Game {
    let mut game = Game::with_kernels(core::blizzard::play);
    game.shapes = Some(&shapes::blizzard::SHAPES);
    game.hooks.cells = Some("cell");
    game.hooks.passes = Some(passes::blizzard);
    game.hooks.rule = Some(spiral::RULE);
    game.published = Some(Published {
        name: "blog-first",
        about: "the blog post's first attempt, which met an IndexError at 54%",
        answer: |it| sharkfuzz_reference::blizzard::blog_first(&ProblemInput::new(it.fields())),
    });
    game
}

fn firestorm() -> Game {
    let mut game = Game::with_kernels(core::firestorm::play);
    game.shapes = Some(&shapes::firestorm::SHAPES);
    game.hooks.cells = Some("ice");
    game.hooks.passes = Some(passes::firestorm);
    game.other_reading = |Answer(ice, region)| {
        let why = "the statement does not say whether a lone icy cell is a region of 1 or of 0";
        (region == Some(1)).then_some((Answer(ice, Some(0)), why))
    };
    game
}

fn duplication() -> Game {
    let mut game = Game::new(core::duplication::play);
    game.hooks.rule = Some(fish::RULE);
    game
}

fn with_extremes(mut game: Game, extremes: &'static [fn() -> Numbers]) -> Game {
    game.extremes = extremes;
    game
}

const fn flat(seconds: u64) -> TimeLimit {
    TimeLimit::Flat(Duration::from_secs(seconds))
}

const fn extended(seconds: u64) -> TimeLimit {
    TimeLimit::Extended(Duration::from_secs(seconds))
}

/// One row of the table. Its problem is made when it is first asked for.
pub struct Builtin {
    /// The problem's number on the Baekjoon Online Judge.
    pub id: u32,
    /// The problem's name on the command line and in the corpus.
    pub name: &'static str,
    /// The statement's title in English and in Korean.
    pub titles: [&'static str; 2],
    pub(crate) time_limit: TimeLimit,
    /// The memory limit.
    pub(crate) mebibytes: u64,
    new_game: fn() -> Game,
    game: OnceLock<(Game, Description)>,
    pub(crate) problem: OnceLock<Arc<Problem>>,
}

impl Builtin {
    const fn new(
        id: u32,
        name: &'static str,
        titles: [&'static str; 2],
        time_limit: TimeLimit,
        mebibytes: u64,
        new_game: fn() -> Game,
    ) -> Self {
        Self {
            id,
            name,
            titles,
            time_limit,
            mebibytes,
            new_game,
            game: OnceLock::new(),
            problem: OnceLock::new(),
        }
    }

    pub fn game(&self) -> &Game {
        &self.described_game().0
    }

    pub fn description(&self) -> &Description {
        &self.described_game().1
    }

    fn described_game(&self) -> &(Game, Description) {
        self.game.get_or_init(|| {
            let mut game = (self.new_game)();
            let mut hooks = std::mem::take(&mut game.hooks);
            if let Some(shapes) = game.shapes {
                hooks.shape = Some(Box::new(|rng, magnitude| shapes.draw(rng, magnitude)));
            }
            let description = Description::new(self.name, game.description);
            (
                game,
                description
                    .expect("a built-in description")
                    .with_hooks(hooks),
            )
        })
    }
}

/// The problem with this id, name or Korean title. A name may have underscores for its hyphens, as a
/// fuzz target's has. A title may be spaced in any way, and may leave out "마법사 상어와".
pub fn find(word: &str) -> Option<&'static Builtin> {
    let korean = |title: &str| {
        title
            .replace([' ', '-', '_'], "")
            .replace("마법사상어와", "")
    };
    let (name, title) = (word.replace('_', "-"), korean(word));
    let is_meant = |it: &&Builtin| {
        it.name == name || it.id.to_string() == name || korean(it.titles[1]) == title
    };
    PROBLEMS.iter().find(is_meant)
}
