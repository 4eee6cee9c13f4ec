export interface Message {
  role: 'system' | 'user' | 'assistant';
  content: string;
}

export interface Completion {
  text: string;
  ending: 'whole' | 'truncated' | 'refused';
  tokens: number;
}

/** Answers in JSON, if it does as it is asked. Nothing that it says is trusted. */
export type Model = (messages: Message[]) => Promise<Completion>;

/** No answer came. */
export class ModelUnreachable extends Error {
  /** Asking again at once may help. */
  readonly passing: boolean;

  constructor(message: string, passing: boolean) {
    super(message);
    this.passing = passing;
  }
}

/** The model won't be asked again about this, so it needs a person. The message says why. */
export class ModelGaveUp extends Error {}
