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
 * Feedwright only, in page mode: real input, screenshots and work over several pages. A selector
 * is CSS, reaches into open shadow roots, and stands for its first visible match.
 */
declare namespace Feedwright {
  /** Resolves with the element once it is visible. */
  function waitFor<E extends Element = HTMLElement>(selector: string, options?: Patience): Promise<E>;

  /** Scrolls to the element, waits until it is visible, enabled, still and not covered, and clicks it. */
  function click(selector: string, options?: Patience): Promise<void>;

  /** Replaces a field's text. It also picks a select's option, by value or label, and sets a date input. */
  function fill(selector: string, text: string | number, options?: Patience): Promise<void>;

  /** Presses a key, such as `Enter`, in the element that has the focus. */
  function press(key: string): Promise<void>;

  /** Adds `name.png` to the task's files: the window, one element or the whole page. */
  function screenshot(name: string, options?: Patience & { selector?: string; fullPage?: boolean }): Promise<void>;

  /**
   * Return this from the handler. `action` must lead to another page, where the script runs
   * again and its handler gets `state`, which is anything that JSON can hold.
   */
  function nextPage(state: unknown, action: () => unknown): NextPage;

  interface Patience {
    /** How long to wait for the element, in milliseconds. Default: 10,000. */
    timeout?: number;
  }

  type NextPage = Readonly<Record<string, never>>;
}
