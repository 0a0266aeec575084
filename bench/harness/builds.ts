import { execFileSync } from 'node:child_process';
import { cpSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { projectRoot, runFolder } from './suite.js';

/** What each build adds to a contender's name. The first is this checkout's, or the one of `--build`. */
export const builds: string[] = [];

/** Points `dist`, which every command names, at one build. Each has its own home. */
export function useBuild(at: number): void {
  rmSync(join(runFolder, 'dist'), { force: true });
  symlinkSync(`dist-${at}`, join(runFolder, 'dist'));
  process.env.QUADRILLE_HOME = join(runFolder, `home-${at}`);
}

/** Both are `dist` folders of other commits: `built` to time in place of this one, and `against` beside it. */
export function prepareBuilds(built?: string, against?: string): void {
  const [own, other] = [join(runFolder, 'dist-0'), join(runFolder, 'dist-1')];
  if (built) cpSync(built, own, { recursive: true });
  else
    execFileSync(process.execPath, ['--import', 'tsx', 'scripts/build.ts', own], {
      cwd: projectRoot,
      stdio: 'inherit',
    });
  if (against) cpSync(against, other, { recursive: true });
  builds.push('', ...(against ? [', other build'] : []));
  useBuild(0);
}
