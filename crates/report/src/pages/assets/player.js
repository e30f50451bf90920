// The player's controls.

/** Moves a second. */
const SPEEDS = [1, 2, 5, 10, 20, 50, 100, 500, 2000, 10000];
/** Until a speed is chosen, a game gets the slowest that takes it through in so many seconds. */
const USUAL_SECONDS = 45;

class Player {
  /** `number` tells it from the page's other players. */
  constructor(root, number) {
    const names = "cell about stage caption key play back forward scrub position speed".split(" ");
    for (const name of names) this[name] = root.querySelector(`.${name}`);
    Object.assign(this, { number, picture: new Stage(this.stage.firstElementChild) });
    this.picks = [...root.querySelectorAll(".picks button")];
    this.games = [...root.querySelectorAll("data")];
    this.speed.append(...SPEEDS.map((speed) => new Option(`${speed} / s`, speed)));

    this.cell.onchange = () => this.load(this.pick);
    for (const button of this.picks) button.onclick = () => this.load(button.value);
    this.play.onclick = () => this.run(!this.isPlaying);
    this.back.onclick = () => this.jump(this.index - 1);
    this.forward.onclick = () => this.jump(this.index + 1);
    this.scrub.oninput = () => this.jump(this.scrub.valueAsNumber);
    this.speed.onchange = () => (this.isSpeedChosen = true);
    root.onkeydown = (event) => this.onKey(event);
    // Some browsers press a focused button as the space bar comes up.
    root.onkeyup = (event) => event.key === " " && event.preventDefault();
    addEventListener("resize", () => this.show(this.index));
    this.addLinks(root);

    // After Back or Forward the page is made anew, and the history knows what it showed.
    const { cell, pick = "best" } = history.state?.[number] ?? {};
    if (this.games.some((game) => game.dataset.cell === cell)) this.cell.value = cell;
    this.load(pick);
  }

  /** Gives each cell's distributions a button that leads here. */
  addLinks(root) {
    for (const { value } of this.cell.options) {
      const button = document.createElement("button");
      button.textContent = "Watch";
      button.onclick = () => {
        this.cell.value = value;
        this.load(this.pick);
        this.run(true);
        root.scrollIntoView({ block: "center" });
        root.focus({ preventScroll: true });
      };
      root.parentElement.querySelector(`.spread[data-cell="${value}"] h3`)?.append(button);
    }
  }

  onKey(event) {
    const faster = (steps) => {
      const index = this.speed.selectedIndex + steps;
      if (index in SPEEDS) this.speed.selectedIndex = index;
      this.isSpeedChosen = true;
    };
    const action = {
      " ": () => this.play.click(),
      ArrowLeft: () => this.back.click(),
      ArrowRight: () => this.forward.click(),
      ArrowUp: () => faster(1),
      ArrowDown: () => faster(-1),
      Home: () => this.jump(0),
      End: () => this.jump(Infinity),
    }[event.key];
    const isTaken = event.key !== " " && event.target.matches("select");
    if (!action || isTaken || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    action();
  }

  /** Shows the start of the chosen cell's game, or of another if the page lacks that one. */
  async load(wanted) {
    const own = this.games.filter((game) => game.dataset.cell === this.cell.value);
    const find = (pick) => own.find((game) => game.dataset.picks.includes(pick));
    this.pick = find(wanted) ? wanted : this.picks.find(({ value }) => find(value))?.value;
    for (const button of this.picks) {
      button.disabled = !find(button.value);
      button.ariaPressed = button.value === this.pick;
    }
    const place = { cell: this.cell.value, pick: this.pick };
    history.replaceState({ ...history.state, [this.number]: place }, "");

    const game = (this.game = find(this.pick) ?? own[0]);
    this.run(false);
    this.clip = null;
    const clip = await Clip.unpack(game.value).catch((error) => {
      this.caption.textContent = `This browser cannot read the game: ${error.message}`;
    });
    if (clip && game === this.game) this.open(clip);
  }

  open(clip) {
    this.clip = clip;
    const gaps = clip.stride > 1 ? `. The page holds one move in ${clip.stride}.` : "";
    this.about.textContent = this.game.textContent + gaps;
    this.key.replaceChildren(...clip.key.map(keyEntry));
    this.scrub.max = clip.last;
    if (!this.isSpeedChosen) {
      this.speed.value = SPEEDS.find((speed) => speed * USUAL_SECONDS >= clip.moves) ?? SPEEDS.at(-1);
    }
    this.show(clip.first);
    this.run(this.isPlaying);
  }

  /** A game that is still being unpacked starts to play once it is. */
  run(isPlaying) {
    cancelAnimationFrame(this.animation);
    this.isPlaying = isPlaying;
    this.play.textContent = isPlaying ? "Pause" : "Play";
    if (!isPlaying || !this.clip) return;

    if (this.index === this.clip.last) this.show(0);
    let [before, owed] = [null, 0];
    const tick = (now) => {
      // A hidden tab gets no ticks, and should not leap ahead on its return.
      owed += (Math.min(now - (before ?? now), 250) / 1000) * (this.speed.value / this.clip.stride);
      before = now;
      if (owed >= 1) this.show(this.index + Math.floor(owed));
      owed %= 1;
      if (this.index === this.clip.last) this.run(false);
      else this.animation = requestAnimationFrame(tick);
    };
    this.animation = requestAnimationFrame(tick);
  }

  jump(index) {
    this.run(false);
    this.show(index);
  }

  show(index) {
    const { clip } = this;
    if (!clip) return;
    this.scrub.value = this.index = Math.max(0, Math.min(index, clip.last));
    const frame = clip.frame(this.index);
    const [move, moves] = [clip.move(this.index), clip.moves].map((n) => n.toLocaleString("en"));
    this.position.value = `${move} / ${moves}`;
    this.position.style.minWidth = `${2 * moves.length + 2}ch`;
    this.caption.textContent = frame.caption;
    const height = Math.min(540, 0.65 * innerHeight);
    this.picture.show(frame, { width: this.stage.clientWidth, height });
  }
}

document.querySelectorAll(".player").forEach((root, number) => new Player(root, number));
