import { type MouseEvent, type ReactElement, useEffect, useRef, useState } from "react";
import type { Entity } from "weft-ecs";
import { useComponent, useQuery, useResource } from "weft-ecs/react";
import { draw } from "./draw.js";
import {
  advance,
  Clock,
  FRAMES_KEPT,
  goTo,
  HEIGHT,
  Position,
  Well,
  WIDTH,
  world,
} from "./simulation.js";

function Sky({ playing }: { playing: boolean }): ReactElement {
  const canvas = useRef<HTMLCanvasElement>(null);
  useEffect(() => {
    let request = requestAnimationFrame(function frame() {
      if (playing) advance();
      const context = canvas.current?.getContext("2d");
      if (context) draw(context);
      request = requestAnimationFrame(frame);
    });
    return () => cancelAnimationFrame(request);
  }, [playing]);

  function addWell({ nativeEvent: { offsetX, offsetY }, currentTarget }: MouseEvent): void {
    const scale = WIDTH / currentTarget.clientWidth;
    world.spawn(Well, Position.with({ x: offsetX * scale, y: offsetY * scale }));
  }
  return <canvas ref={canvas} width={WIDTH} height={HEIGHT} onClick={addWell} />;
}

function WellRow({ well }: { well: Entity }): ReactElement {
  const at = useComponent(well, Position);
  return (
    <li>
      At {at?.x.toFixed()}, {at?.y.toFixed()}
      <button type="button" onClick={() => world.destroy(well)}>
        Remove
      </button>
    </li>
  );
}

function Wells(): ReactElement {
  return (
    <ul>
      {useQuery(Well).map((well) => (
        <WellRow key={well} well={well} />
      ))}
    </ul>
  );
}

/** `pausedAt` is the frame at which the game was paused, which stays the slider's end. */
function Timeline(props: {
  pausedAt: number | null;
  pause(at: number | null): void;
}): ReactElement {
  const { pausedAt, pause } = props;
  const frame = useResource(Clock)?.frame ?? 0;
  const newest = pausedAt ?? frame;
  const [checksum, setChecksum] = useState({ frame: -1, text: "" });

  async function showChecksum(): Promise<void> {
    pause(newest);
    const files = await (await import("weft-ecs/files")).loadFiles();
    setChecksum({ frame: world.resource(Clock).frame, text: files.checksum(world).toString(16) });
  }
  return (
    <>
      <p>
        <label>
          Frame <span data-testid="frame">{frame}</span>
          <input
            type="range"
            min={Math.max(0, newest - FRAMES_KEPT + 1)}
            max={newest}
            value={frame}
            onChange={(event) => {
              pause(newest);
              goTo(event.target.valueAsNumber);
            }}
          />
        </label>
      </p>
      <button type="button" onClick={() => pause(pausedAt === null ? frame : null)}>
        {pausedAt === null ? "Pause" : "Play"}
      </button>{" "}
      <button type="button" onClick={showChecksum}>
        Checksum
      </button>
      <p>
        <output>{checksum.frame === frame && checksum.text}</output>
      </p>
    </>
  );
}

export function App(): ReactElement {
  const [pausedAt, pause] = useState<number | null>(null);
  return (
    <main>
      <Sky playing={pausedAt === null} />
      <aside>
        <h1>100,000 particles</h1>
        <p>Click the sky to add a well. Drag the slider to rewind.</p>
        <Timeline pausedAt={pausedAt} pause={pause} />
        <h2>Wells</h2>
        <Wells />
      </aside>
    </main>
  );
}
