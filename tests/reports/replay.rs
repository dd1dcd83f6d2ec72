//! The page that steps through a game.

use std::fs;

use aggravation::analysis::{Replay, Source};
use aggravation::lab::Options;

use crate::browser::page_after_scripts;

/// Works the page in frames as wide as a phone and a desktop, and prints what it then shows.
const DRIVE: &str = r##"<script>
addEventListener("load", () => document.body.textContent = [...document.querySelectorAll("iframe")].map(frame => {
  const page = frame.contentDocument, find = selector => page.querySelector(selector);
  const press = key => page.body.dispatchEvent(new KeyboardEvent("keydown", {key, bubbles: true}));
  const step = () => parseInt(find("#caption").textContent), marbles = () => find("#marbles").innerHTML;
  const [steps, first] = [[step()], marbles()];
  for (const act of [() => press("ArrowLeft"), () => press("ArrowRight"), () => find("#next").click(),
    () => find("#back").click(), () => press("Home")]) { act(); steps.push(step()); }
  press("End");
  const ends = find("#caption").textContent.includes(" wins after ") && marbles() != first;
  find("#worst a").click();
  const marked = step() == parseInt(find("#worst a").textContent) && !!find("#caption mark");
  const graph = find("#graph").getBoundingClientRect(), last = Number(find("#slider").max);
  find("#graph").dispatchEvent(new frame.contentWindow.PointerEvent("pointerdown", {clientX: graph.left + graph.width / 2, buttons: 1}));
  const chances = [...page.querySelectorAll("#seats output")].reduce((sum, it) => sum + parseFloat(it.textContent), 0);
  const clicks = Math.abs(step() - last / 2) < 3 && Math.abs(chances - 100) < 0.2;
  const boards = [...page.querySelectorAll("[data-arm]")].filter(it => it.getBoundingClientRect().width).length;
  const fits = page.documentElement.scrollWidth <= page.documentElement.clientWidth
    && find("#next").getBoundingClientRect().bottom <= frame.height;
  const plain = !find("b") && find("#seats").textContent.includes("\x3c/script>");
  return `${frame.width}: steps ${steps}, ends ${ends}, marked ${marked}, boards ${boards}, `
    + `marbles ${page.querySelectorAll("#marbles .marble").length}, clicks ${clicks}, fits ${fits}, plain ${plain}`;
}).join("; "));
</script><iframe width=340 height=640 src=game.html></iframe><iframe width=1200 height=700 src=game.html></iframe>"##;

#[test]
#[ignore = "needs `chromium` on the PATH"]
fn in_a_browser_keys_and_buttons_step_through_the_game() {
    let strategies = "random:label=<b>,random:label=</script>,greedy".to_owned();
    let source = Source::Run { strategies, conditions: Default::default(), game: 0 };
    let mut request = Replay::new(source);
    request.eval = "race".to_owned();
    let replay = request.play(&Options::default()).unwrap();
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("game.html"), replay.page()).unwrap();
    let found = page_after_scripts(folder.path(), DRIVE);
    for width in [340, 1200] {
        let expected = format!(
            "{width}: steps 1,1,2,3,2,1, ends true, marked true, boards 1, marbles 12, clicks true, fits true, plain true"
        );
        assert!(found.contains(&expected), "{found}");
    }
}
