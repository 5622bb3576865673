import { check, DONE, lend, Trampoline, trampoline } from "./callbacks.js";
import type { Core } from "./core.js";
import { type Entity, fromBits, toBits } from "./entity.js";
import { Disposable, Handle } from "./handle.js";
import { out, sized, word } from "./scratch.js";
import { text } from "./text.js";
import { c } from "./wasm.js";

type Delimiter = " " | "," | ")" | "!" | "=" | "|" | "\n" | "\r" | "\t";
type Word<Text, Read extends string = ""> = Text extends `${infer First}${infer Rest}`
  ? First extends Delimiter
    ? Read
    : Word<Rest, `${Read}${First}`>
  : Read;
type Variables<Text, Found = "this"> = Text extends `${string}$${infer Rest}`
  ? Variables<Rest, Found | Word<Rest>>
  : Found;

/** One solution of a join: the entity for each variable. Under a `?` term it may be null. */
export type Match<Text extends string> = string extends Text
  ? Readonly<Record<string, Entity | null>>
  : {
      readonly [Name in Variables<Text> & string]: Text extends `${string}?${string}`
        ? Entity | null
        : Entity;
    };

/** A query with variables, which gives each solution once. From Search.join(). */
export class Join<Text extends string = string> extends Disposable {
  readonly #variables: readonly string[];

  /** @internal */
  constructor(core: Core, create: ConstructorParameters<typeof Handle>[3]) {
    super(new Handle(core, "join", c.weft_join_destroy, create));
    const { address } = this.handle.endsWith(this);
    this.#variables = Array.from({ length: c.weft_join_variable_count(address) }, (_, n) =>
      core.writtenText((name) => c.weft_join_variable_name(address, n, name)),
    );
  }

  /** @internal */
  static parse<Text extends string>(core: Core, terms: Text): Join<Text> {
    return new Join(core, (join) =>
      c.weft_join_create(core.world, sized(text("A join", terms), 0n), join),
    );
  }

  /** Another join, with only the solutions in which the variable is this entity. */
  bind(variable: keyof Match<Text> & string, entity: Entity): Join<Text> {
    const { core, address } = this.handle;
    return new Join(core, (bound) =>
      c.weft_join_bind(address, text("A variable", variable), toBits(entity), bound),
    );
  }

  /** The number of solutions. */
  count(): number {
    check(c.weft_join_count(this.handle.address, out));
    return word(out);
  }

  /**
   * Calls `visit` for each solution. It may change the world; a solution is then visited only if it
   * still holds at its turn.
   */
  each(visit: (match: Match<Text>) => void): void {
    let thrown: { error: unknown } | undefined;
    const forward = this.handle.core.guarded((found) => {
      const match: Record<string, Entity | null> = {};
      for (const [n, name] of this.#variables.entries())
        match[name] = fromBits(c.weft_match_entity(found, n));
      try {
        return void visit(match as Match<Text>);
      } catch (error) {
        thrown = { error };
        return DONE;
      }
    });
    const call = trampoline(Trampoline.withArgument);
    lend(forward, (context) => this.handle.change((join) => c.weft_join_each(join, call, context)));
    if (thrown !== undefined) throw thrown.error;
  }

  /** All the solutions. */
  matches(): Match<Text>[] {
    const all: Match<Text>[] = [];
    this.each((match) => all.push(match));
    return all;
  }
}
