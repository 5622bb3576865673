// Turns a query's terms into the C API's, and notes which of them give values.

import type { Address } from "./abi.js";
import { type Id, type Pattern, Wildcard } from "./component.js";
import { type Core, componentOf } from "./core.js";
import { toBits } from "./entity.js";
import { refuse } from "./errors.js";
import { sized, words } from "./scratch.js";
import type { StoredType } from "./stored-type.js";
import { Kind, type QueryOptions, type QueryTerm, Term, type TermSpec } from "./terms.js";
import { text } from "./text.js";
import { heap } from "./wasm.js";

/** A term that gives a callback something. */
export interface ValueTerm {
  /** Its place among a weft_span's values, where optional tags have one too. */
  readonly number: number;
  readonly id: Id;
  readonly type: StoredType;
  readonly writes: boolean;
  readonly up: boolean;
}

/** The members of a weft_span. */
export const Span = {
  count: 0,
  entities: 1,
  values: 3,
  fields: 4,
  ancestors: 5,
  bytes: 24,
} as const;

export function specOf(term: QueryTerm): TermSpec {
  if (term instanceof Term) return term.spec;
  const valueless = componentOf(term).data === null || term instanceof Wildcard;
  return { kind: valueless ? Kind.with : Kind.read, ids: [term] };
}

export function isChangeFilter({ kind }: TermSpec): boolean {
  return kind === Kind.added || kind === Kind.changed || kind === Kind.removed;
}

export class Plan {
  readonly values: ValueTerm[] = [];
  readonly options: QueryOptions = {};
  /** Whether a pass takes away what it has matched. */
  readonly consumes: boolean;
  readonly writes: boolean;
  readonly #core: Core;
  readonly #specs: readonly TermSpec[];

  constructor(core: Core, terms: readonly QueryTerm[]) {
    this.#core = core;
    this.#specs = terms.map(specOf);
    let number = 0;
    for (const { kind = Kind.with, ids = [], options } of this.#specs) {
      if (options?.sortedBy !== undefined && this.options.sortedBy !== undefined)
        refuse("The number of sortedBy() terms", 2, "at most 1");
      const flags = (this.options.flags ?? 0) | (options?.flags ?? 0);
      Object.assign(this.options, options, { flags });
      if (kind >= Kind.with && kind < Kind.up) continue;
      const id = ids[0];
      if (id instanceof Wildcard) refuse("A term with a value", "*", "for one target");
      const type = core.type(componentOf(id));
      const writes = kind === Kind.write || kind === Kind.writeOptional;
      if (kind !== Kind.readOptional) type.requireData();
      if (type.size !== 0) this.values.push({ number, id, type, writes, up: kind >= Kind.up });
      ++number;
    }
    this.consumes = this.#specs.some(isChangeFilter);
    this.writes = this.values.some((value) => value.writes);
  }

  get sorted(): boolean {
    return this.options.sortedBy !== undefined || this.options.groupedBy !== undefined;
  }

  /** A weft_query_desc, until the scope ends. */
  describe(): Address {
    const terms = this.#specs.flatMap(({ kind = 0, ids = [], root, relation }, n) => {
      if (kind === Kind.below) return [[toBits(root as NonNullable<typeof root>), 0n, kind, 0]];
      return ids.map((id) => {
        const [first, target] = this.#halves(id);
        const second = relation !== undefined ? this.#core.type(relation).bits : target;
        return [first, second, kind, kind === Kind.anyOf ? n : 0];
      });
    });
    const { name, flags = 0 } = this.options;
    const label = name !== undefined ? text("A query's name", name) : 0;
    return sized(words(terms.flat()), terms.length, 0, label, BigInt(flags));
  }

  /** A weft_order_desc, likewise. */
  describeOrder(): Address {
    const { sortedBy, groupedBy } = this.options;
    return sized(
      sortedBy !== undefined ? text("The field", sortedBy[1]) : 0,
      sortedBy !== undefined ? this.#core.type(sortedBy[0]).bits : 0n,
      groupedBy !== undefined ? this.#core.type(groupedBy).bits : 0n,
    );
  }

  #halves(id: Pattern): [bigint, bigint] {
    const at = this.#core.id(id) >> 3;
    return [heap.u64[at], heap.u64[at + 1]];
  }
}
