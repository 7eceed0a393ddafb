/** See Value in internal/app/authoring/values.go. */
interface Value extends Column {
  label?: string;
  within?: string;
  up?: number;
  inLabel?: boolean;
}
