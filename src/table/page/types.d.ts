// The routes' types, and the page's own.

import type { Encounter, Judgement, Simulation, Tuned } from "./formats";
import type { FoundMove, Gaps, JudgeAnswer, Routes, TuneAnswer } from "./routes";

export type * from "./formats";
export type * from "./routes";

export type RequestTo<Route extends keyof Routes> = Routes[Route]["request"];
export type AnswerFrom<Route extends keyof Routes> = Promise<Routes[Route]["answer"]>;
export type Ask = <Route extends keyof Routes>(route: Route, body: RequestTo<Route>) => AnswerFrom<Route>;

/** The routes under `workshop/`, by the rest of their names. */
export type WorkshopRoutes = {
  [Route in keyof Routes as Route extends `workshop/${infer Name}` ? Name : never]: Routes[Route];
};
export type AskWorkshop = <Name extends keyof WorkshopRoutes>(
  name: Name,
  body: WorkshopRoutes[Name]["request"],
) => Promise<WorkshopRoutes[Name]["answer"]>;
/** The drafts are added to the request. */
export type AskEdited = <Name extends keyof WorkshopRoutes>(
  name: Name,
  body: Omit<WorkshopRoutes[Name]["request"], "drafts">,
) => Promise<WorkshopRoutes[Name]["answer"]>;

export type Tuning = Tuned & TuneAnswer;
export type Verdict = Judgement & JudgeAnswer;
export type Findings = { name: string; text: string; pairs: Encounter[] };
export type GapsFound = { kind: "gaps"; name: string; text: string; answer: Gaps };
/** The last report that took a while to make, with the files' text at the time, and the game last opened from it. */
export type Report = Finding & { shown?: FoundMove[] };
type Finding =
  | GapsFound
  | { kind: "interplay"; found: Findings }
  | { kind: "judge"; text: string; name: string; rule: string | null; seconds: number; answer: Verdict }
  | { kind: "tune"; text: string; name: string; vary: string[] | null; seconds: number; answer: Tuning }
  | { kind: "simulate"; text: string; answer: Simulation };
