// The player's controls.

/** Moves a second. */
const SPEEDS = [1, 2, 5, 10, 20, 50, 100, 500, 2000, 10000];
/** Until a speed is chosen, a game gets the slowest that takes it through in so many seconds. */
const DEFAULT_SECONDS = 45;
/** A hidden tab gets no ticks, and should not leap ahead on its return. */
const MAX_TICK_MS = 250;

class Player {
  /** `number` tells it from the page's other players. */
  constructor(root, number) {
    this.root = root;
    this.number = number;
    // Each of these elements becomes the field that is named after its class.
    const classes = "cell about stage caption key play back forward scrub position speed";
    for (const name of classes.split(" ")) this[name] = root.querySelector(`.${name}`);
    this.turningPoint = root.querySelector(".turning-point");
    this.picture = new Stage(this.stage.firstElementChild);
    this.pickButtons = [...root.querySelectorAll(".picks button")];
    this.games = [...root.querySelectorAll("data")];
    this.speed.append(...SPEEDS.map((speed) => new Option(`${speed} / s`, speed)));
    this.addListeners();
    this.addWatchButtons();
    this.linkRows();

    // After Back or Forward the page is made anew, and the history knows what it showed.
    const { cell, pick = "best" } = history.state?.[number] ?? {};
    if (this.games.some((game) => game.dataset.cell === cell)) this.cell.value = cell;
    this.load(pick);
  }

  addListeners() {
    this.cell.onchange = () => this.load(this.pick);
    for (const button of this.pickButtons) button.onclick = () => this.load(button.value);
    this.play.onclick = () => this.setPlaying(!this.isPlaying);
    this.back.onclick = () => this.pauseAt(this.index - 1);
    this.forward.onclick = () => this.pauseAt(this.index + 1);
    this.turningPoint.onclick = () => this.goToTurningPoint();
    this.scrub.oninput = () => this.pauseAt(this.scrub.valueAsNumber);
    this.speed.onchange = () => (this.isSpeedChosen = true);
    this.root.onkeydown = (event) => this.onKey(event);
    this.root.onclick = (event) => {
      // After a click with the mouse, Space should play, and not press that button again.
      const isByMouse = event.detail > 0;
      if (isByMouse && event.target.matches("button")) this.root.focus({ preventScroll: true });
    };
    addEventListener("resize", () => this.show(this.index));
  }

  /** Gives each cell's distributions a button that leads here. */
  addWatchButtons() {
    const article = this.root.parentElement;
    for (const { value } of this.cell.options) {
      const button = document.createElement("button");
      button.textContent = "Watch";
      button.onclick = () => {
        this.goTo(value);
        this.setPlaying(true);
      };
      article.querySelector(`.spread[data-cell="${value}"] h3`)?.append(button);
    }
  }

  /** Lets the rows of a review's table choose their game. */
  linkRows() {
    const runs = new Set([...this.cell.options].map(({ value }) => value));
    this.rows = new Map();
    for (const row of this.root.closest(".review")?.querySelectorAll("tbody tr") ?? []) {
      const run = row.cells[0].textContent;
      if (!runs.has(run)) continue;
      const button = document.createElement("button");
      button.textContent = run;
      button.ariaLabel = `Show run ${run}`;
      row.cells[0].replaceChildren(button);
      row.onclick = () => this.goTo(run);
      this.rows.set(run, row);
    }
  }

  /** Chooses an entry of the menu, and brings the player into view. */
  goTo(value) {
    this.cell.value = value;
    this.load(this.pick);
    this.root.scrollIntoView({ block: "center" });
    this.root.focus({ preventScroll: true });
  }

  goToTurningPoint() {
    if (this.clip?.isTurningPoint) this.pauseAt(this.clip.startIndex);
  }

  onKey(event) {
    const action = {
      " ": () => this.play.click(),
      ArrowLeft: () => this.back.click(),
      ArrowRight: () => this.forward.click(),
      ArrowUp: () => this.changeSpeed(1),
      ArrowDown: () => this.changeSpeed(-1),
      Home: () => this.pauseAt(0),
      End: () => this.pauseAt(Infinity),
      t: () => this.goToTurningPoint(),
    }[event.key];
    const belongsToControl = event.target.matches(event.key === " " ? "select, button" : "select");
    if (!action || belongsToControl || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    action();
  }

  changeSpeed(steps) {
    const index = this.speed.selectedIndex + steps;
    if (index in SPEEDS) this.speed.selectedIndex = index;
    this.isSpeedChosen = true;
  }

  /** Shows the start of the chosen cell's game, or of another if the page lacks that one. */
  async load(wantedPick) {
    const games = this.games.filter((game) => game.dataset.cell === this.cell.value);
    const gameOf = (pick) => games.find((game) => game.dataset.picks.includes(pick));
    this.pick = [wantedPick, ...this.pickButtons.map(({ value }) => value)].find(gameOf);
    for (const button of this.pickButtons) {
      button.disabled = !gameOf(button.value);
      button.ariaPressed = button.value === this.pick;
    }
    for (const [run, row] of this.rows) row.ariaCurrent = run === this.cell.value;
    const choice = { cell: this.cell.value, pick: this.pick };
    history.replaceState({ ...history.state, [this.number]: choice }, "");

    const game = gameOf(this.pick) ?? games[0];
    this.game = game;
    this.setPlaying(false);
    this.clip = null;
    const clip = await Clip.unpack(game.value).catch((error) => {
      this.caption.textContent = `This browser cannot read the game: ${error.message}`;
    });
    if (clip && game === this.game) this.open(clip);
  }

  open(clip) {
    this.clip = clip;
    const gaps = clip.stride > 1 ? ` (The page holds one move in ${clip.stride}.)` : "";
    this.about.textContent = this.game.textContent + gaps;
    this.key.replaceChildren(...clip.key.map(createKeyEntry));
    this.turningPoint.hidden = !clip.isTurningPoint;
    this.scrub.max = clip.lastIndex;
    if (!this.isSpeedChosen) {
      const isFastEnough = (speed) => speed * DEFAULT_SECONDS >= clip.moves;
      this.speed.value = SPEEDS.find(isFastEnough) ?? SPEEDS.at(-1);
    }
    this.show(clip.startIndex);
    this.setPlaying(this.isPlaying);
  }

  /** A game that is still being unpacked starts to play once it is. */
  setPlaying(isPlaying) {
    cancelAnimationFrame(this.animation);
    this.isPlaying = isPlaying;
    this.play.textContent = isPlaying ? "Pause" : "Play";
    if (!isPlaying || !this.clip) return;

    if (this.index === this.clip.lastIndex) this.show(0);
    let lastTick = null;
    let framesDue = 0;
    const tick = (now) => {
      const seconds = Math.min(now - (lastTick ?? now), MAX_TICK_MS) / 1000;
      lastTick = now;
      framesDue += (seconds * this.speed.value) / this.clip.stride;
      if (framesDue >= 1) this.show(this.index + Math.floor(framesDue));
      framesDue %= 1;
      if (this.index === this.clip.lastIndex) this.setPlaying(false);
      else this.animation = requestAnimationFrame(tick);
    };
    this.animation = requestAnimationFrame(tick);
  }

  pauseAt(index) {
    this.setPlaying(false);
    this.show(index);
  }

  show(index) {
    const { clip } = this;
    if (!clip) return;
    this.index = Math.max(0, Math.min(index, clip.lastIndex));
    this.scrub.value = this.index;
    const move = clip.movesBefore(this.index).toLocaleString("en");
    const moves = clip.moves.toLocaleString("en");
    this.position.value = `${move} / ${moves}`;
    this.position.style.minWidth = `${2 * moves.length + 2}ch`;

    const frame = clip.frame(this.index);
    this.caption.textContent = frame.caption;
    const room = { width: this.stage.clientWidth, height: Math.min(540, 0.65 * innerHeight) };
    this.picture.show(frame, room);
  }
}

document.querySelectorAll(".player").forEach((root, number) => new Player(root, number));
