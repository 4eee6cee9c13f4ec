import { h } from 'preact';

// The server renders these to text, and the single-page site draws them in the browser.

const layout = (title, ...content) => [
  h(
    'nav',
    {},
    ['Shelves', 'Loans', 'Events', 'Help'].map((name) => h('a', { href: '/shelves/0' }, name)),
  ),
  h('main', {}, h('h1', {}, title), ...content),
];

const shelfView = (number, books) =>
  layout(
    `Shelf ${number}`,
    h(
      'ul',
      {},
      books.map(({ id, title, about }) =>
        h('li', {}, h('a', { href: `/books/${id}` }, title), h('p', {}, about)),
      ),
    ),
  );

const bookView = ({ id, title, about }) =>
  layout(
    title,
    h('p', {}, about),
    h(
      'form',
      { method: 'post', action: `/books/${id}` },
      h('label', {}, 'Name ', h('input', { name: 'name' })),
      h('label', {}, 'Card number ', h('input', { name: 'card' })),
      h('label', {}, h('input', { type: 'checkbox', name: 'remind' }), ' Remind me'),
      h('button', {}, 'Reserve'),
    ),
  );

const reservedView = ({ title }, name) => layout('Reserved', h('p', {}, `${title} is kept for ${name}.`));

export const views = { shelfView, bookView, reservedView };
