import { posix } from "node:path";
import { clip, type Effect, fileResource, hasTag, isChange, isWithin, pathOf, redact } from "@qualm/core";
import { type FileEffectOptions, type FileVerb, fileEffect } from "../files/file-effect.ts";
import { isSink, isSystemPath } from "../files/sensitive-paths.ts";
import { derivedFrom, fillGaps, firstGap, gap, hasGap, isOpen } from "./gaps.ts";
import { expandGlob } from "./glob.ts";
import { escapePattern } from "./pattern.ts";
import type { Session } from "./session.ts";
import { childOf, lookUp, type State } from "./state.ts";

export type PathOptions = Pick<FileEffectOptions, "recursive" | "partial" | "follow" | "note">;

/** One run of a program, with its words expanded, and the means to report what it does. */
export class Call {
  readonly session: Session;
  readonly state: State;
  readonly name: string;
  readonly args: readonly string[];
  /** Undefined if nothing is piped or redirected to it. */
  readonly stdin: string | undefined;
  output: string;

  constructor(session: Session, state: State, [name = "", ...args]: readonly string[], stdin?: string) {
    this.session = session;
    this.state = state;
    this.name = name;
    this.args = args;
    this.stdin = stdin;
    this.output = derivedFrom(stdin, args.join());
  }

  get program(): string {
    return posix.basename(this.name);
  }

  /** The command for people: short, and without its secrets. */
  get shown(): string {
    return `\`${clip(redact([this.name, ...this.args].join(" ").slice(0, 2000)), 100)}\``;
  }

  variable(name: string): string | undefined {
    const isExported = this.state.variables.get(name)?.exported ?? true;
    return isExported ? lookUp(this.state, name) : undefined;
  }

  /** The same call, started in another folder. */
  in(folder: string | undefined): Call {
    if (folder === undefined) return this;
    const state = { ...this.state, cwd: this.resolve(folder) ?? gap.anything };
    return new Call(this.session, state, [this.name, ...this.args], this.stdin);
  }

  /** Starts another program, whose output becomes this one's. */
  run(words: readonly string[], state = this.state, stdin = this.stdin): void {
    const inner = new Call(this.session, state, words, stdin);
    if (words.length > 0) this.session.nested(() => this.session.interpreter.program(inner));
    this.output = inner.output;
  }

  /** Starts a shell on this text. */
  shell(text: string, state = childOf(this.state, ["sh"])): void {
    this.output = this.session.interpreter.script(text, state, this.stdin).output;
  }

  add(effect: Effect): void {
    if (this.state.isGuess && !this.#isGrave(effect)) return;
    if (this.state.isGuess && !effect.resource.startsWith("file:")) this.session.needsNetwork = true;
    if (hasGap(effect.resource)) effect.resource = fillGaps(effect.resource, "*");
    if (effect.note && hasGap(effect.note)) effect.note = fillGaps(effect.note, "…");
    this.session.effects.push(effect);
  }

  needs(what: "needsNetwork" | "needsProcesses"): void {
    if (!this.state.isGuess) this.session[what] = true;
  }

  unknown(note: string, alternative?: string): void {
    const resource = this.state.host ?? `shell:${encodeURIComponent(fillGaps(this.program, "*").slice(0, 100))}`;
    this.add({ verb: "unknown", resource, recovery: "impossible", note, ...(alternative && { alternative }) });
  }

  /** The program is known, but not with these arguments. */
  unknownUse(): void {
    this.unknown(`runs ${this.shown}, a use of ${this.program} that Qualm doesn't know`);
  }

  /** Local code or writes that can't be listed. They are safe only here, where they can be confined. */
  unreadable(note = `runs ${this.shown}`): void {
    if (this.state.host) this.unknown(`${note}, on ${this.state.host}`);
    else {
      const resource = fileResource(this.session.place.workspace);
      this.add({ verb: "unknown", resource, recovery: "impossible", note, tags: ["unreadable"] });
    }
  }

  /** The absolute path with links resolved, or undefined if that isn't known. */
  resolve(path: string, followLast = true): string | undefined {
    if (hasGap(path) || (!path.startsWith("/") && hasGap(this.state.cwd))) return undefined;
    if (this.state.host) return posix.resolve(this.state.cwd, path);
    return this.session.disk.resolve(path, this.state.cwd, followLast);
  }

  kindOf(path: string): "folder" | "file" | undefined {
    const resolved = this.state.host ? undefined : this.resolve(path);
    return resolved === undefined ? undefined : this.session.disk.kindOf(resolved);
  }

  /** A local file's text, or none. Unlike a script's it is not pinned: only what is resolved from it matters. */
  peek(path: string): string {
    const resolved = this.state.host ? undefined : this.resolve(path);
    return (resolved && this.session.disk.read(resolved)) || "";
  }

  /** The text of a local file that decides what the command does. An approval covers it. */
  source(path: string): string | undefined {
    if (path === "-" || path === "/dev/stdin") return this.stdin;
    const resolved = this.state.host ? undefined : this.resolve(path);
    const text = resolved === undefined ? undefined : this.session.disk.read(resolved);
    if (resolved === undefined || text === undefined) return undefined;
    this.session.step(text.length >> 10);
    this.session.pin(resolved, text);
    return text;
  }

  read(path: string, options: PathOptions = {}): void {
    if (path !== "-") this.touch("read", path, options);
  }

  /** Reads what the files below a folder hold, and not only their names. */
  readWhole(path: string): void {
    this.read(path, { recursive: this.kindOf(path) === "folder" });
  }

  /** Creates or overwrites a file. With `content`, later commands of the line find that text in it. */
  write(path: string, content?: string): void {
    this.touch(this.kindOf(path) || path.startsWith("/dev/") ? "modify" : "create", path);
    const resolved = content === undefined || this.state.host ? undefined : this.resolve(path);
    if (resolved && !isSink(resolved)) this.session.disk.make(resolved, { kind: "file", content: content ?? "" });
  }

  touch(verb: FileVerb, path: string, options: PathOptions = {}): void {
    const { session, state } = this;
    session.step();
    if (path === "") return;
    if (isOpen(path) || (!path.startsWith("/") && hasGap(state.cwd)) || /[\uF8F2-\uF8F4].*\/\.\.(\/|$)/.test(path)) {
      if (verb === "read") return;
      const note = `${verb === "delete" ? "deletes" : "changes"} a path that is known only when it runs (${this.shown})`;
      this.unknown(note, "Work out the path in one step, then name it in the next.");
    } else if (state.host) this.#touchElsewhere(verb, posix.resolve(state.cwd, path), state.host, options);
    else if (hasGap(path)) this.#touchSome(verb, path, options);
    else {
      const effect = fileEffect(verb, path, session.place, { ...options, cwd: state.cwd, linkAt: session.disk.linkAt });
      if (hasTag(effect, "secret")) this.output = gap.secret;
      if (isChange(effect)) session.disk.noteChange(pathOf(effect.resource) ?? path, verb === "delete");
      if (isChange(effect) || !effect.resource.startsWith("file:///dev/")) this.add(effect);
    }
  }

  #touchSome(verb: FileVerb, path: string, options: PathOptions): void {
    if (path.includes(gap.below)) {
      const folder = path.slice(0, path.lastIndexOf("/", firstGap(path)) + 1);
      this.touch(verb === "create" ? "modify" : verb, folder || ".", { partial: true, note: options.note });
      return;
    }
    const pattern = fillGaps(escapePattern(path), "*");
    const existing = verb === "create" ? [] : expandGlob(pattern, this.state, this.session);
    for (const each of new Set([fillGaps(path, "*"), ...existing])) this.touch(verb, each, options);
    if (verb !== "read") this.unreadable(`writes files whose names are known only when it runs (${this.shown})`);
  }

  #touchElsewhere(verb: FileVerb, path: string, host: string, { recursive, partial }: PathOptions): void {
    if (verb === "read" || (verb !== "delete" && isSink(path))) return;
    const folder = path.replace(/\/\*$/, "") || "/";
    const isGrave = verb !== "create" && isSystemPath(folder, Boolean(recursive || partial));
    const note = `${verb === "delete" ? "deletes" : "writes"} ${path.replace(/^\/~/, "~")} on ${host}`;
    const tags = isGrave ? (["catastrophic"] as const) : [];
    this.add({
      verb,
      resource: host + path,
      recovery: "impossible",
      harm: { data: isGrave ? 1 : 0.7 },
      note,
      tags: [...tags],
    });
  }

  #isGrave(effect: Effect): boolean {
    if (hasTag(effect, "governance") || hasTag(effect, "runs-later")) return true;
    if (effect.recovery !== "impossible" || effect.verb === "unknown") return false;
    return !isWithin(effect.resource, fileResource(this.session.place.workspace));
  }
}
