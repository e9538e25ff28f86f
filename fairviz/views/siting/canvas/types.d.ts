// The parts of a scene (see ../scene.py) that the type-checked scripts read.

type Site = { slot: number; x: number; y: number; name: string; kind: "new" | "spare" | "fixed"; candidate?: boolean };
type Sketch = { points: number[][]; undo: boolean; redo: boolean; revision: string };
type Edits = { undo: boolean; redo: boolean; changed: boolean; existing: number[]; revision: number };
type Moment = { sites: Site[]; beat: { star?: { x: number; y: number } } };
type Scene = {
  count: number;
  sites: Site[];
  arrays: { xy: Float32Array; candidates?: Float32Array };
  colours: { muted: string };
  options: { edit?: Edits; sketch?: Sketch; heard?: string[]; arrows?: boolean };
};
