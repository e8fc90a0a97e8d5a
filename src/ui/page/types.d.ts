// These are the values that the judge sends. The types of the same names in ../view make them.

type Verdict = "AC" | "WA" | "TLE" | "MLE" | "OLE" | "RE" | "CE" | "JE" | "UNCHECKED";
type Remark = { label: string; text: string };
type Headline = { tone: "good" | "bad" | "unsure"; text: string };
type Message = Remark & { id: number; undo: string | null };

type Overview = {
  version: number;
  root: string;
  companionPort: number | null;
  problems: Listed[];
  problem: Shown | null;
  jobs: Progress[];
  search: Search | null;
  submission: Submission | null;
  messages: Message[];
};

type Listed = {
  name: string;
  title: string;
  verdict: Verdict | null;
  isOutdated: boolean;
  submitted: "sent" | "accepted" | "rejected" | null;
};

type Progress = {
  kind: "test" | "probe" | "stress" | "plan" | "send";
  problem: string;
  activity: string;
  done: number;
  total: number;
  remarks: Remark[];
};

type Shown = {
  name: string;
  revision: number;
  title: string;
  url: string | null;
  limits: string;
  solver: string;
  solution: string;
  solutions: string[];
  isTemplate: boolean;
  canGenerate: boolean;
  canCheck: boolean;
  headline: Headline | null;
  remarks: Remark[];
  fault: Details | null;
  warnings: string;
  scores: string[][];
  caseCount: number;
  rows: Row[];
  firstFailure: string | null;
};

type Gauge = [figure: string, share: number];
type Row = {
  name: string;
  version: number;
  verdict: Verdict | null;
  score: string | null;
  usage: [time: Gauge, memory: Gauge] | null;
};

type TextLine = { number: number; isChanged: boolean; parts: [string, string, string] };
type Excerpt = { lines: TextLine[]; linesAbove: number; linesBelow: number; extent: string };
type Place = { label: string; file: string; line: number; code: string };

type Details = {
  verdict: Verdict | null;
  message: string;
  remarks: Remark[];
  places: Place[];
  subTest: { sentence: string; input: Excerpt } | null;
  input: Excerpt | null;
  answer: Excerpt | null;
  output: Excerpt | null;
  conversation: [isSolver: boolean, text: string][] | null;
  conversationSkipped: number;
  stderr: string;
  isTrace: boolean;
  pictures: Picture[];
  remedy: string | null;
};

type Texts = { input: string; answer: string | null };
type Card = Details & { path: string; texts: Texts | null; canAccept: boolean };

type Edge = { from: number; to: number; weight: string };
type Graph = {
  kind: "graph";
  form: "tree" | "binary-tree" | "undirected" | "directed" | "as-listed";
  vertices: { label: string; value: string }[];
  edges: Edge[];
};
type Point = [x: number, y: number];
type Figure = { kind: "grid"; rows: string[][] } | Graph | { kind: "points"; points: Point[] };
type Picture = Figure & { subTest: number | null };

type Finding = { title: string; details: Details; isAside: boolean };
type Offer = { details: Details; texts: Texts };
type Search = {
  id: number;
  headline: Headline | null;
  remarks: Remark[];
  findings: Finding[];
  growth: { sentence: string; panels: string[] } | null;
  offers: Offer[];
  offersDoubts: Remark[];
};

type Submission = {
  id: number;
  problem: string;
  headlines: Headline[];
  remarks: Remark[];
  findings: Finding[];
  order: Remark[];
  isProved: boolean;
  lacksSite: boolean;
  bundle: string;
  path: string;
};

type Passage = {
  layout: "heading" | "paragraph" | "item" | "lines";
  pieces: [style: "plain" | "code" | "formula" | "above" | "below", text: string][];
};
type Statement = { passages: Passage[]; spec: string };
type SpecPreview = { remarks: Remark[]; sample: Details | null };

type Answers = { state: Overview; card: Card | null; statement: Statement; preview: SpecPreview };
