import { LRUCache } from 'lru-cache';
import { ZodError } from 'zod';
import { type Blobs, DamagedBlob } from '../../shared/blobs/blobs.ts';
import { ForgeUnreachable, RefusedToken } from '../../shared/forge/forge.ts';
import { type Call, json, type Reply, type Route } from '../../shared/function/wrapper.ts';
import { storedStatus } from '../../shared/overview/status.ts';
import { type Roll, readRoll } from '../../shared/roll/roll.ts';
import { projectPath } from '../../shared/sheet/paths.ts';
import type { Store } from '../../shared/store/store.ts';
import type { Door } from './door.ts';
import { badge } from './pages/badge.ts';
import { chainPage } from './pages/chain.ts';
import { coldStartPage } from './pages/cold-start.ts';
import { historyPage } from './pages/history.ts';
import { lightTablePage } from './pages/light-table.ts';
import { overviewPage, projectsPage } from './pages/overview.ts';
import { frameOf, rollPage } from './pages/roll.ts';
import { guarded, linker, type Request, refuse, show } from './replies.ts';
import { type Shown, Unseen, type Visit } from './visit.ts';

const projectPages: Record<string, (visit: Visit) => Promise<Shown>> = {
  '': overviewPage,
  'light-table': lightTablePage,
  history: historyPage,
  chain: chainPage,
  'cold-start': coldStartPage,
};

interface Parts {
  projects: Visit['project'][];
  gitlabUrl?: string;
  store: Store;
  blobs: Blobs;
  door: Door;
}

/** Every page. It only reads. */
export function board({ projects, gitlabUrl, store, blobs, door: { signIn, callerOf } }: Parts): Route[] {
  // A sheet asks for its roll again with each of its frames.
  const rolls = new LRUCache<string, Roll>({
    max: 16,
    ttl: 60_000,
    fetchMethod: (hash) => readRoll(blobs, hash),
    ignoreFetchAbort: true,
  });

  async function visitOf({ call, caller }: Request, id: string): Promise<Visit | undefined> {
    // A project that has left the config keeps its sheets, since notes link to them.
    const project = projects.find((one) => one.id === id) ?? { id, time_zone: 'UTC' };
    const sight = await caller.viewer?.sightOf(id);
    return (
      sight && { project, gitlabUrl, sight, store, blobs, query: call.url.searchParams, to: linker(call) }
    );
  }

  const visitsOf = async (request: Request) =>
    (await Promise.all(projects.map(({ id }) => visitOf(request, id)))).filter((one) => one !== undefined);

  /** For `proof status`. It names confidential issues, so it is for members. */
  async function status(request: Request): Promise<Reply> {
    if (!request.caller.isKnown) throw new Unseen();
    const own = (await visitsOf(request)).filter(({ sight }) => sight.isMember);
    const statuses = own.map(({ project }) => storedStatus({ store, blobs }, project.id, project.time_zone));
    return json({ projects: await Promise.all(statuses) });
  }

  async function home(request: Request): Promise<Reply> {
    const visits = await visitsOf(request);
    if (visits.length === 0 && !request.caller.isKnown) throw new Unseen();
    return show(request, await projectsPage(visits), visits.length === 1 ? visits[0]?.project.id : undefined);
  }

  async function projectPage(request: Request): Promise<Reply> {
    const [path, name = ''] = request.call.url.pathname.split('/-/');
    const project = projects.find(({ id }) => projectPath(id).toLowerCase() === path?.toLowerCase());
    const visit = project && (await visitOf(request, project.id));
    if (visit && name === 'badge.svg') return badge(visit);
    const page = Object.hasOwn(projectPages, name) && projectPages[name];
    if (!visit || !page) throw new Unseen();
    return show(request, await page(visit), project.id);
  }

  async function sheetOrFrame(request: Request): Promise<Reply> {
    const [, , hash = '', frame] = request.call.url.pathname.split('/');
    // The name of a plan or a result reads as no roll.
    const roll = await rolls
      .fetch(hash)
      .catch((error) => (error instanceof ZodError ? undefined : Promise.reject(error)));
    const visit = roll && (await visitOf(request, roll.project));
    if (!visit) throw new Unseen();
    return frame ? frameOf(visit, roll, frame) : show(request, await rollPage(visit, roll), roll.project);
  }

  const route = (
    method: Route['method'],
    path: Route['path'],
    handle: (request: Request) => Promise<Reply>,
  ): Route => ({
    method,
    path,
    public: true,
    async handle(call: Call) {
      const request = { call, caller: await callerOf(call), canSignIn: signIn !== undefined };
      return guarded(await handle(request).catch((error) => refusalFor(request, error)));
    },
  });
  const forViewers = (path: Route['path'], handle: (request: Request) => Promise<Reply>) =>
    route('GET', path, (request) => (request.caller.viewer ? handle(request) : refuse(request, 401)));

  return [
    forViewers('/', home),
    forViewers('/status', status),
    forViewers(/^\/projects\/./, projectPage),
    forViewers(/^\/rolls\/[0-9a-f]{64}(\/\w+\.png)?$/, sheetOrFrame),
    ...(signIn
      ? [
          route('GET', '/sign-in', ({ call }) => signIn.start(call)),
          route(
            'GET',
            '/signed-in',
            async (request) => (await signIn.finish(request.call)) ?? refuse(request, 401),
          ),
          route('POST', '/sign-out', async () => signIn.signOut()),
        ]
      : []),
  ];
}

function refusalFor(request: Request, error: unknown): Promise<Reply> {
  if (error instanceof RefusedToken)
    return refuse({ ...request, caller: { viewer: undefined, isKnown: false } }, 401);
  if (error instanceof ForgeUnreachable) return refuse(request, 502);
  if (error instanceof Unseen || error instanceof DamagedBlob)
    return refuse(request, request.caller.isKnown ? 404 : 401);
  throw error;
}
