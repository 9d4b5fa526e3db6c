/** Short naps follow the wall clock through a suspend, and stay far below the longest delay of a timer. */
const NAP_MS = 60_000;

/** False if the signal ended the sleep. */
export async function sleepUntil(time: number, signal?: AbortSignal): Promise<boolean> {
  while (!signal?.aborted && Date.now() < time) {
    await new Promise<void>((resolve) => {
      const wake = (): void => {
        clearTimeout(timer);
        signal?.removeEventListener("abort", wake);
        resolve();
      };
      const timer = setTimeout(wake, Math.min(time - Date.now(), NAP_MS));
      signal?.addEventListener("abort", wake);
    });
  }
  return !signal?.aborted;
}
