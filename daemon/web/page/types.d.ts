// Types that every module may name. Those of the operations, `Api.…`, are made from the Python models.

/** What an element may hold. */
type Child = Node | string | number | false | null | undefined | readonly Child[];

/** Attributes by name, with `onclick` and its like for listeners, `style` as an object, and `key`. */
type Attributes = { [listener: `on${string}`]: ((event: any) => unknown) | undefined | false } & Record<string, any>;

/** The element that a selector such as `a.button.quiet` makes. */
type ElementOf<Selector extends string> = Selector extends `${infer Tag}.${string}`
  ? ElementOf<Tag>
  : Selector extends keyof HTMLElementTagNameMap
    ? HTMLElementTagNameMap[Selector]
    : HTMLElement;

type Tone = "good" | "warn" | "bad" | "info" | "plain" | "accent";

/** What follows the ? in the address. */
type Options = Record<string, string>;
