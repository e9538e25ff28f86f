// What page.js and chart.js are given by Python and Streamlit, and what they keep on the window.

type Page = { run: string; tab: string; address?: string; unfollowed?: boolean };
type ChartInput = {
  data: { figure: string; height: number; name: string; textSize: number; clickable: boolean };
  parentElement: HTMLElement & { show?: (given: ChartInput) => () => void };
  setTriggerValue(name: string, value: unknown): void;
};
// biome-ignore lint/suspicious/noExplicitAny: Plotly's script comes with the Python package, which has no types for it
type Untyped = any;

interface Window {
  fairviz?: Page;
  Plotly?: Untyped;
}
