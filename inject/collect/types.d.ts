/** A list's place in its page, and its pager's: see List in internal/app/authoring/list.go. */
interface List {
  rows: string;
  headings?: string;
  pageSize: number;
  virtual?: string;
  total?: string;
  next?: string;
  nextText?: string;
  numbered?: boolean;
}

/** See Column in internal/app/authoring/list.go. */
interface Column {
  name: string;
  heading?: string;
  selector?: string;
  attribute?: string;
  own?: boolean;
  many?: boolean;
  optional?: boolean;
}

interface Reading {
  element: any;
  values: (string | null)[];
}

interface Row extends Reading {
  identity: string;
}

type Reader = (list: Pick<List, 'rows' | 'headings'>, columns: Column[], root: any) => Reading[];

/** Gives the next page's rows: none if they did not come, and null after the last page. */
type Turn = (page: number, rows: Row[], total: number) => Promise<Row[] | null>;

// A written script begins with these.
declare const LIST: List;
declare const COLUMNS: Column[];
declare const readRows: Reader;
declare const SellerFeeds: any;
