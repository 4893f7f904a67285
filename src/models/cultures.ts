/** Cultures: sets of respondents who share a consensus. They are known groups, or else inferred. */
import { categorical, dirichlet } from '../model/distributions.js';
import * as math from '../model/expression.js';
import { GLOBAL, RESPONDENTS, type Expression } from '../model/expression.js';
import type { Statement } from '../model/statement.js';
import type { Pivot } from './pivot.js';

const { divide, equal, multiply, total } = math;

export class Cultures {
  readonly indices: readonly number[];
  /** Each respondent's. */
  readonly own: Expression;
  /** Lays a quantity out by culture, if there are several. */
  readonly by: readonly string[];
  private readonly share: readonly Expression[];

  /** @param pivot `null` unless they are inferred. */
  constructor(
    private readonly model: Statement,
    count: number,
    private readonly pivot: Pivot | null,
  ) {
    const { groups } = model.responses;
    this.indices = model.axis('cultures', groups?.names ?? count);
    this.by = this.indices.length > 1 ? ['cultures'] : [];
    this.share = pivot ? model.global('share', dirichlet(this.indices.map(() => 1))) : [];
    this.own = pivot
      ? model.respondent('culture', categorical(this.share))
      : math.data(RESPONDENTS, groups?.ofRespondent ?? []);
    model.score({ membership: this.own, classes: this.indices.length });
  }

  /** The value in each respondent's own culture. */
  pick(valueIn: (culture: number) => Expression): Expression {
    return math.pick(this.own, this.indices.map(valueIn));
  }

  /** Declares what belongs to each, and so swaps with its name. */
  exchange(ownedBy: (culture: number) => Expression[], skill: Expression): void {
    const { model, pivot, share } = this;
    const owned = this.indices.map((culture) => [share[culture], ...ownedBy(culture)]);
    if (pivot) model.exchangeable(this.own, owned, { pivot, skill });
  }

  /** The members' mean of a value; with no members, everyone's. */
  meanIn(culture: number, value: Expression): Expression {
    const isMember = equal(this.own, culture);
    const counts = math.max(isMember, math.not(total(RESPONDENTS, isMember)));
    return divide(total(RESPONDENTS, multiply(counts, value)), total(RESPONDENTS, counts));
  }

  /** That of each, if there are several. */
  means(valueIn: (culture: number) => Expression): Expression[] {
    return this.by.length > 0
      ? this.indices.map((culture) => this.meanIn(culture, valueIn(culture)))
      : [];
  }

  keepShares(): void {
    this.model.keepChances('share', GLOBAL, this.share, { by: this.by });
  }

  keepMemberships(): void {
    const { model, share, own, by } = this;
    model.keepCategories('culture', RESPONDENTS, model.declared('culture'), {
      indexes: 'cultures',
    });
    // As drawn, since the names depend on the draw, and so conditional probabilities have none.
    const memberships = share.map((_, culture) => equal(own, culture));
    model.average('culture', RESPONDENTS, memberships, { by });
  }
}
