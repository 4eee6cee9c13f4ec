import { render } from 'preact';
import { views } from './views.ts';

async function show(path, body) {
  const { view, values } = await (await fetch(`/api${path}`, body && { method: 'POST', body })).json();
  render(views[view](...values), document.body);
}

addEventListener('click', (event) => {
  const link = event.target.closest('a');
  if (!link) return;
  event.preventDefault();
  history.pushState(null, '', link.pathname);
  show(link.pathname);
});
addEventListener('submit', (event) => {
  event.preventDefault();
  show(location.pathname, new URLSearchParams(new FormData(event.target)));
});
show(location.pathname);
