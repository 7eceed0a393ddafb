// Types for userscripts. Copy this file beside yours, and put these two lines
// below its metadata block:
//
//   // @ts-check
//   /// <reference path="sellerfeeds.d.ts" />
//
// What is marked "Feedwright only" may be missing from the browser extension.

declare namespace SellerFeeds {
  /**
   * Registers the function that does the work. Throwing fails the task.
   *
   * Feedwright only: the task also fails, with an {@link ErrorCode}, on an error page or a login page (allow one with
   * `// @feedwright-accept 404 login`), at a `confirm` or `prompt` of the page (answer it with `// @feedwright-dialogs accept`),
   * and if a write that was not awaited is still open 10 s after the handler has returned.
   */
  function onTask<Input = Values, Variables = Values>(handler: Handler<Input, Variables>): void;

  /**
   * Sends a request that CORS does not limit. It rejects if the URL or any
   * redirect is outside `@match` and `@connect`, but not for an HTTP error status.
   */
  function fetch(url: string, options?: FetchOptions): Promise<Reply>;

  /** Adds a line to the task's log. */
  function log(message: string, data?: unknown): void;

  /** Reports progress. Feedwright only: any other event goes to the log. */
  function emit<Event extends string>(event: Event, data: Event extends 'task-progress' ? Progress : unknown): void;

  /** Feedwright only: how a task fails by itself. A script may also throw an error whose `code` is `blocked` or `rate_limited`. */
  type ErrorCode =
    | 'blocked' // HTTP 401 or 403, or a login page
    | 'rate_limited' // HTTP 429
    | 'http_error' // any other status from 400
    | 'dialog' // the page's question was not answered
    | 'unfinished' // work that was left running did not end
    | 'navigated' // the page was left under the handler
    | 'script_error' | 'no_handler' | 'invalid_result' | 'out_of_scope' | 'network_error' | 'timeout' | 'crashed';

  /** Feedwright only: a whole number beyond 2^53 is a string of its digits. */
  type Values = Record<string, any>;

  /** Feedwright only: a value with none of a result's keys becomes `data`, and no value is a success. */
  type Handler<Input = Values, Variables = Values> = (task: Task<Input, Variables>) => Returned | Promise<Returned>;

  type Returned = Result | (Values & Result) | unknown[] | string | number | boolean | null | void;

  interface Task<Input = Values, Variables = Values> {
    taskId: string;
    /** The `name` of the `@sellerfeeds-tool` to run. */
    tool: string;
    /** Valid by the tool's `inputSchema`, with defaults filled in. */
    input: Input;
    /** The whole preset that the user chose, or `{}`. */
    variables: Variables;
    source: 'manual' | 'batch' | 'scheduled' | 'mcp';
    /** Feedwright only: what the page before gave to `Feedwright.nextPage`. */
    state?: any;
  }

  interface Result {
    /** One line that sums the task up. */
    message?: string;
    /** Anything that JSON can hold. */
    data?: unknown;
    links?: Link[];
    files?: File[];
  }

  interface Link {
    title: string;
    /** Must be HTTPS. */
    url: string;
  }

  interface File {
    name: string;
    /** Such as `csv`, `json` or `markdown`. */
    format: string;
    content: string;
    /** Feedwright only: `content` is base64, for a binary file. */
    encoding?: 'base64';
  }

  interface Progress {
    current: number;
    total: number;
  }

  interface FetchOptions {
    /** Default: GET. */
    method?: string;
    /** A plain object, not `Headers`. */
    headers?: Record<string, string>;
    body?: string;
  }

  interface Reply {
    /** Whether `status` is from 200 to 299. */
    readonly ok: boolean;
    readonly status: number;
    /** Feedwright only: a whole number beyond 2^53 becomes a string of its digits. */
    json(): Promise<any>;

    /** Feedwright only. */
    readonly statusText: string;
    /** Feedwright only: the address after redirects. */
    readonly url: string;
    /** Feedwright only. */
    readonly redirected: boolean;
    /** Feedwright only. `Set-Cookie` is always null. */
    readonly headers: { get(name: string): string | null };
    /** Feedwright only: the body, decoded by the reply's charset. */
    text(): Promise<string>;
    /** Feedwright only. */
    arrayBuffer(): Promise<ArrayBuffer>;
  }
}

/** Feedwright only: the page's own `window`, for a script with `@grant unsafeWindow`. */
declare const unsafeWindow: Window & typeof globalThis & Record<string, any>;

/**
 * Feedwright only, in page mode and driver mode: real input, screenshots and work over several pages.
 * The selector of a short call, such as `click`, reaches into open shadow roots and stands for its first visible match.
 */
declare namespace Feedwright {
  /** The task's tab, with a subset of Playwright's API. A method or an option that is not listed here throws. */
  const page: Page;

  /** An assertion on a locator or a page tries again until it holds: await it. `message` begins its error. */
  function expect(subject: Locator, message?: string): Negatable<LocatorAssertions> & ScreenshotAssertions;
  function expect(subject: Page, message?: string): Negatable<PageAssertions> & ScreenshotAssertions;
  function expect(subject: unknown, message?: string): Negatable<ValueAssertions>;

  /** Resolves with the element once it is visible; in driver mode, with a {@link Locator}. */
  function waitFor<E extends Element | Locator = HTMLElement>(selector: string, options?: Patience & { state?: 'visible' | 'attached' }): Promise<E>;
  function waitFor(selector: string, options: Patience & { state: 'hidden' | 'detached' }): Promise<unknown>;

  /** Scrolls to the element, waits until it is visible, enabled, still and not covered, and clicks it. */
  function click(selector: string, options?: ClickOptions & { clickCount?: number }): Promise<void>;

  /** Replaces a field's text. It also picks a select's option, by value or label, and sets a date input. It fails if the field cuts the text short. */
  function fill(selector: string, text: string | number, options?: Patience): Promise<void>;

  /** Presses a key, such as `Enter`, in the element that has the focus. */
  function press(key: string, options?: Delay): Promise<void>;

  /** Adds `name.png` to the task's files: the window, one element or the whole page. */
  function screenshot(name: string, options?: Patience & { selector?: string; fullPage?: boolean }): Promise<void>;

  /**
   * In page mode, return this from the handler. `action` must lead to another page, where the script runs
   * again and its handler gets `state`, which is anything that JSON can hold.
   */
  function nextPage(state: unknown, action: () => unknown): NextPage;

  interface Patience {
    /** How long to wait, in milliseconds. Default: 10,000. 0 means no limit, but for a short call one try. */
    timeout?: number;
  }

  type NextPage = Readonly<Record<string, never>>;

  /** A string matches in part and in any case, unless `exact` is set. */
  type Text = string | RegExp;
  /** A glob, in which `*` stops at a slash and `**` does not; a regular expression; or a test. */
  type URLMatch = string | RegExp | ((url: URL) => boolean);
  /** A script cannot read a path. */
  type Upload = File | { name: string; mimeType: string; buffer: Uint8Array };
  type Choice = string | { value?: string; label?: string; index?: number };
  type LoadState = 'commit' | 'domcontentloaded' | 'load' | 'networkidle';
  type Point = { x: number; y: number };
  type Exact = { exact?: boolean };
  type Delay = { delay?: number };
  type PointerOptions = Patience & { position?: Point; force?: boolean };
  type HoverOptions = PointerOptions & { modifiers?: ('Alt' | 'Control' | 'ControlOrMeta' | 'Meta' | 'Shift')[] };
  type ClickOptions = HoverOptions & Delay & { button?: 'left' | 'right' | 'middle' };
  type LoadOptions = Patience & { waitUntil?: LoadState };
  type TextOptions = Patience & { ignoreCase?: boolean; useInnerText?: boolean };
  type Negatable<Assertions> = Assertions & { not: Assertions };

  interface Filter {
    hasText?: Text;
    hasNotText?: Text;
    has?: Locator;
    hasNot?: Locator;
    visible?: boolean;
  }

  interface RoleOptions extends Exact {
    name?: Text;
    checked?: boolean;
    disabled?: boolean;
    expanded?: boolean;
    includeHidden?: boolean;
    level?: number;
    pressed?: boolean;
    selected?: boolean;
  }

  interface Finders {
    /** The selector is CSS, with `:has-text()`, or begins with `text=` or `xpath=`. */
    locator(selector: string | Locator, filter?: Filter): Locator;
    /** A `@match` must cover the frame's address. */
    frameLocator(selector: string): FrameLocator;
    getByRole(role: string, options?: RoleOptions): Locator;
    getByText(text: Text, options?: Exact): Locator;
    getByLabel(text: Text, options?: Exact): Locator;
    getByPlaceholder(text: Text, options?: Exact): Locator;
    getByTitle(text: Text, options?: Exact): Locator;
    getByAltText(text: Text, options?: Exact): Locator;
    getByTestId(id: Text): Locator;
  }

  interface FrameLocator extends Finders {
    first(): FrameLocator;
    last(): FrameLocator;
    nth(index: number): FrameLocator;
  }

  /** Finds its element anew at each use. A call on one element waits for it, and fails if several match. */
  interface Locator extends Finders {
    filter(filter: Filter): Locator;
    first(): Locator;
    last(): Locator;
    nth(index: number): Locator;
    contentFrame(): FrameLocator;
    waitFor(options?: Patience & { state?: 'visible' | 'hidden' | 'attached' | 'detached' }): Promise<void>;

    click(options?: ClickOptions & { clickCount?: number }): Promise<void>;
    dblclick(options?: ClickOptions): Promise<void>;
    hover(options?: HoverOptions): Promise<void>;
    focus(options?: Patience): Promise<void>;
    /** Fails if the field cuts the text short. */
    fill(text: string, options?: Patience): Promise<void>;
    clear(options?: Patience): Promise<void>;
    press(key: string, options?: Patience & Delay): Promise<void>;
    pressSequentially(text: string, options?: Patience & Delay): Promise<void>;
    check(options?: PointerOptions): Promise<void>;
    uncheck(options?: PointerOptions): Promise<void>;
    /** For a real `<select>`. A string is an option's value or label. */
    selectOption(choices: Choice | Choice[] | null, options?: Patience): Promise<string[]>;
    setInputFiles(files: Upload | Upload[], options?: Patience): Promise<void>;
    dragTo(target: Locator, options?: Patience & { sourcePosition?: Point; targetPosition?: Point; force?: boolean }): Promise<void>;
    scrollIntoViewIfNeeded(options?: Patience): Promise<void>;

    textContent(options?: Patience): Promise<string | null>;
    innerText(options?: Patience): Promise<string>;
    inputValue(options?: Patience): Promise<string>;
    getAttribute(name: string, options?: Patience): Promise<string | null>;
    isEnabled(options?: Patience): Promise<boolean>;
    isChecked(options?: Patience): Promise<boolean>;
    /** Runs in the page's main world, without the script's variables. */
    evaluate<R, A = undefined>(code: string | ((element: any, arg: A) => R), arg?: A, options?: Patience): Promise<Awaited<R>>;

    // These do not wait for an element.
    isVisible(): Promise<boolean>;
    isHidden(): Promise<boolean>;
    count(): Promise<number>;
    all(): Promise<Locator[]>;
    allTextContents(): Promise<string[]>;
    allInnerTexts(): Promise<string[]>;
    evaluateAll<R, A = undefined>(code: string | ((elements: any[], arg: A) => R), arg?: A): Promise<Awaited<R>>;
  }

  interface Page extends Finders {
    /** Only the origin, while the page is outside the script's scope. */
    url(): string;
    title(): Promise<string>;
    /** Runs in the page's main world, without the script's variables. */
    evaluate<R, A = undefined>(code: string | ((arg: A) => R), arg?: A): Promise<Awaited<R>>;
    keyboard: { press(key: string, options?: Delay): Promise<void>; type(text: string, options?: Delay): Promise<void> };
    mouse: { wheel(deltaX: number, deltaY: number): Promise<void> };
    setViewportSize(size: { width: number; height: number }): Promise<void>;
    waitForTimeout(milliseconds: number): Promise<void>;

    /** Call it before the click that causes the response. */
    waitForResponse(wanted: string | RegExp | Predicate<Response>, options?: Patience): Promise<Response>;
    waitForEvent<E extends keyof Events>(event: E, options?: Predicate<Events[E]> | (Patience & { predicate?: Predicate<Events[E]> })): Promise<Events[E]>;
    on<E extends keyof Events>(event: E, listener: (subject: Events[E]) => unknown): Page;
    once<E extends keyof Events>(event: E, listener: (subject: Events[E]) => unknown): Page;
    off<E extends keyof Events>(event: E, listener: (subject: Events[E]) => unknown): Page;

    // These are for driver mode, and for a pop-up.
    goto(url: string, options?: LoadOptions): Promise<Response | null>;
    reload(options?: LoadOptions): Promise<Response | null>;
    goBack(options?: LoadOptions): Promise<Response | null>;
    waitForURL(wanted: URLMatch, options?: LoadOptions): Promise<void>;
    waitForLoadState(state?: LoadState, options?: Patience): Promise<void>;
    close(): Promise<void>;
    isClosed(): boolean;
  }

  type Predicate<Subject> = (subject: Subject) => boolean | Promise<boolean>;

  interface Events {
    dialog: Dialog;
    /** The file becomes one of the task's. */
    download: { suggestedFilename(): string; url(): string };
    filechooser: { setFiles(files: Upload | Upload[]): Promise<void> };
    popup: Page;
    /** Only from a host that `@match` or `@connect` covers. */
    response: Response;
  }

  interface Response {
    url(): string;
    status(): number;
    ok(): boolean;
    /** A whole number beyond 2^53 becomes a string of its digits. */
    json(): Promise<any>;
    text(): Promise<string>;
  }

  /** In page mode a listener hears only the top frame, and must answer at once, with no `await` before. */
  interface Dialog {
    type(): string;
    message(): string;
    defaultValue(): string;
    accept(promptText?: string): Promise<void>;
    dismiss(): Promise<void>;
  }

  interface LocatorAssertions {
    toBeVisible(options?: Patience & { visible?: boolean }): Promise<void>;
    toBeHidden(options?: Patience): Promise<void>;
    toBeEnabled(options?: Patience & { enabled?: boolean }): Promise<void>;
    toBeDisabled(options?: Patience): Promise<void>;
    toBeChecked(options?: Patience & { checked?: boolean }): Promise<void>;
    toHaveText(whole: string | RegExp | (string | RegExp)[], options?: TextOptions): Promise<void>;
    toContainText(part: string | RegExp | (string | RegExp)[], options?: TextOptions): Promise<void>;
    toHaveValue(value: string | RegExp, options?: Patience): Promise<void>;
    toHaveCount(count: number, options?: Patience): Promise<void>;
    toHaveAttribute(name: string, value: string | RegExp, options?: Patience & { ignoreCase?: boolean }): Promise<void>;
    toHaveAttribute(name: string, options?: Patience): Promise<void>;
  }

  interface PageAssertions {
    /** A string is the whole address, or one relative to the page's; it is no glob. */
    toHaveURL(wanted: string | RegExp | ((url: URL) => boolean), options?: Patience & { ignoreCase?: boolean }): Promise<void>;
    toHaveTitle(title: string | RegExp, options?: Patience): Promise<void>;
  }

  type ScreenshotOptions = Patience & { fullPage?: boolean; maxDiffPixels?: number; maxDiffPixelRatio?: number; threshold?: number };

  /** Only under `feedwright test`. */
  interface ScreenshotAssertions {
    toHaveScreenshot(name: string, options?: ScreenshotOptions): Promise<void>;
    toHaveScreenshot(options?: ScreenshotOptions): Promise<void>;
  }

  interface ValueAssertions {
    toBe(wanted: unknown): void;
    toEqual(wanted: unknown): void;
    toContain(part: unknown): void;
    toMatch(pattern: string | RegExp): void;
    toBeTruthy(): void;
    toBeFalsy(): void;
    toBeGreaterThan(other: number | bigint): void;
    toBeLessThan(other: number | bigint): void;
  }
}

/** Feedwright only: each of these needs its `// @grant`. Values belong to one script and one profile, and are JSON. */
declare function GM_getValue<T = any>(key: string, fallback?: T): T;
declare function GM_setValue(key: string, value: unknown): void;
declare function GM_deleteValue(key: string): void;
declare function GM_listValues(): string[];
/** Follows the rules of `SellerFeeds.fetch`. An error that no callback hears fails the task. */
declare function GM_xmlhttpRequest(details: GM.Request): { abort(): void };
declare function GM_addStyle(css: string): HTMLStyleElement;
declare function GM_log(...parts: unknown[]): void;
/** It needs no grant. The lists and `runAt` are there only for a script that has a grant. */
declare const GM_info: {
  scriptHandler: string;
  script: {
    name: string; namespace: string; version: string; description: string;
    grant?: string[]; matches?: string[]; includes?: string[]; excludes?: string[]; runAt?: string;
  };
};

/** Feedwright only: the same functions, under the same grants. */
declare namespace GM {
  function getValue<T = any>(key: string, fallback?: T): Promise<T>;
  function setValue(key: string, value: unknown): Promise<void>;
  function deleteValue(key: string): Promise<void>;
  function listValues(): Promise<string[]>;
  function xmlHttpRequest(details: Request): Promise<Response> & { abort(): void };
  function addStyle(css: string): HTMLStyleElement;
  function log(...parts: unknown[]): void;
  const info: typeof GM_info;

  type Event = 'loadstart' | 'readystatechange' | 'load' | 'error' | 'timeout' | 'abort' | 'loadend';

  interface Request extends Partial<Record<`on${Event}`, (response: Response) => void>> {
    url: string | URL;
    method?: string;
    headers?: Record<string, string>;
    data?: string | URLSearchParams;
    responseType?: 'text' | 'json' | 'blob' | 'arraybuffer' | 'document';
    overrideMimeType?: string;
    /** In milliseconds. */
    timeout?: number;
    user?: string;
    password?: string;
    context?: unknown;
  }

  interface Response {
    readyState: number;
    status: number;
    statusText: string;
    finalUrl: string;
    responseHeaders: string;
    response: any;
    responseText: string;
    responseXML?: Document;
    context: any;
    /** Why it failed, if it did. */
    error?: string;
  }
}
