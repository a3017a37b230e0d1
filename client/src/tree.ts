// The shape of the Bug Magnets tree: files, their functions, their fixes.
import type { FileFixes, ListedFix, ListedFile, ListedSymbol, Notice, Place, RepositoryStatus } from "./protocol";

/** An `id` outlives a refresh, which keeps what the user has unfolded open. */
export type TreeNode = { id: string } & (
  | { kind: "repository"; repository: RepositoryStatus }
  | { kind: "notice"; notice: Notice; repository: RepositoryStatus }
  | { kind: "others"; files: ListedFile[]; alone: boolean }
  | { kind: "file"; file: ListedFile; place: Place }
  | { kind: "symbol"; symbol: ListedSymbol; fixes: ListedFix[]; place: Place }
  | { kind: "fix"; fix: ListedFix; place: Place }
);

export type FixNode = Extract<TreeNode, { kind: "fix" }>;

export function fileNode(file: ListedFile): TreeNode {
  return { kind: "file", id: file.uri, file, place: { uri: file.uri } };
}

export function noticeNodes(repository: RepositoryStatus): TreeNode[] {
  return repository.notices.map((notice) => ({
    kind: "notice",
    id: `${notice.kind} ${repository.root}`,
    notice,
    repository,
  }));
}

/** Magnets stand alone; the other fixed files share one group, so that none passes for a magnet. */
export function repositoryChildren(root: string, files: ListedFile[]): TreeNode[] {
  const magnets = files.filter((file) => file.bug_magnet).map(fileNode);
  const others = files.filter((file) => !file.bug_magnet);
  if (others.length === 0) return magnets;
  return [...magnets, { kind: "others", id: `others ${root}`, files: others, alone: magnets.length === 0 }];
}

/** The fixed functions, most fixed first, then the fixes that belong to none of them. */
export function fileChildren(uri: string, history: FileFixes): TreeNode[] {
  const symbols = history.symbols
    .filter((symbol) => symbol.fix_count > 0)
    .toSorted((a, b) => b.fix_count - a.fix_count || a.line - b.line)
    .map((symbol): TreeNode => ({
      kind: "symbol",
      id: `${uri} ${symbol.key}`,
      symbol,
      fixes: history.fixes.filter((fix) => symbol.fixes.includes(fix.commit)),
      place: { uri, symbol: symbol.key },
    }));
  const placed = new Set(history.symbols.flatMap((symbol) => symbol.fixes));
  const loose = history.fixes.filter((fix) => !placed.has(fix.commit));
  return [...symbols, ...fixNodes(uri, { uri }, loose)];
}

export function fixNodes(parentId: string, place: Place, fixes: ListedFix[]): TreeNode[] {
  return fixes.map((fix) => ({ kind: "fix", id: `${parentId} ${fix.commit}`, fix, place }));
}
