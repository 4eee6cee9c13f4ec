import { html } from 'hono/html';
import type { KeptStep } from '../roll/roll.ts';
import type { Html } from './page.ts';

export type AddressOf = (frame: string) => string;

const percent = (share: number) => `${(share * 100).toFixed(2)}%`;

/** A frame for each step. The frame whose id the address names is shown large, which takes no script. */
export function strip(steps: KeptStep[], id: string, addressOf: AddressOf): Html {
  return html`<ol class="strip">${steps.map((step, index) => frame(step, { id, number: index + 1, of: steps.length }, addressOf))}</ol>`;
}

interface Place {
  id: string;
  number: number;
  of: number;
}

function frame(step: KeptStep, place: Place, addressOf: AddressOf): Html {
  const { sentence, ok, frame: name, target, dialogs = [], changed, before, overlay } = step;
  const id = `${place.id}-${place.number}`;
  const isChanged = !!(changed && before && overlay);
  const layers =
    isChanged &&
    html`<img class="before" src="${addressOf(before)}" alt="The same step when the plan last held" loading="lazy"><img class="changes" src="${addressOf(overlay)}" alt="What has changed, in red" loading="lazy"><span class="divider"></span>`;
  const box =
    target &&
    html`<svg aria-hidden="true"><rect x="${percent(target.x)}" y="${percent(target.y)}" width="${percent(target.width)}" height="${percent(target.height)}" rx="2"/></svg>`;
  const picture = name
    ? html`<div class="print"><a id="${id}-small" href="#${id}"><img src="${addressOf(name)}" alt="The frame of step ${place.number}" loading="lazy"></a>${layers}${box}</div>`
    : html`<div class="blank" id="${id}-small">No frame</div>`;
  return html`<li class="frame${ok ? '' : ' stopped'}" id="${id}" tabindex="-1"><figure>${picture}<figcaption><b>${place.number}${ok ? '' : ' stopped'}</b> ${sentence}${dialogs.map(
    (dialog) => html`<small>Dialog: ${dialog}</small>`,
  )}${isChanged && html`<small>${changed < 0.0001 ? 'Under 0.01%' : percent(changed)} changed since it last held</small>`}</figcaption></figure>${loupe(place, isChanged)}</li>`;
}

function loupe({ id, number, of }: Place, isChanged: boolean): Html {
  const view = (value: string, words: string) =>
    html`<label><input type="radio" name="${id}-${number}" value="${value}" ${value === 'now' ? 'checked' : ''}>${words}</label>`;
  const comparison =
    isChanged &&
    html`<div class="loupe"><fieldset aria-label="Show">${view('now', 'Now')}${view('before', 'Last held')}${view('changes', 'Changes')}</fieldset><label class="slider">Now <input type="range" value="0" aria-label="Slide from now to last held"> last held</label></div>`;
  return html`${comparison}<div class="loupe">${number > 1 && html`<a data-way="previous" href="#${id}-${number - 1}">← Previous</a>`}${
    number < of && html`<a data-way="next" href="#${id}-${number + 1}">Next →</a>`
  }<a data-way="close" href="#${id}-${number}-small">Close</a></div>`;
}
