// The C# side of concurrency.py. Given a kernel's name and size, it prints its best time in seconds.
using System;
using System.Collections.Generic;
using System.Diagnostics;
using System.Globalization;
using System.IO;
using System.Threading;
using System.Threading.Channels;
using System.Threading.Tasks;

Dictionary<string, Func<int, Task>> kernels = new()
{
    ["waits"] = count => Many(count, 500),
    ["sleepers"] = count => Many(count, 5000),
    ["ping-pong"] = count => Task.Run(() => Rally(count)),
    ["ping-pong-main"] = Rally,
    ["semaphores"] = TakeTurns,
    ["reading"] = count => Task.Run(() => ReadMemory(count)),
    ["yielding"] = count => Task.Run(() => YieldOften(count)),
    ["finished"] = count => Task.Run(() => AwaitFinished(count)),
};
double best = double.MaxValue;
for (int round = 0; round < int.Parse(args[2], CultureInfo.InvariantCulture); round++)
{
    long start = Stopwatch.GetTimestamp();
    await kernels[args[0]](int.Parse(args[1], CultureInfo.InvariantCulture));
    best = Math.Min(best, Stopwatch.GetElapsedTime(start).TotalSeconds);
}

Console.Write(best.ToString(CultureInfo.InvariantCulture));

static async Task Many(int count, int milliseconds)
{
    List<Task> tasks = [];
    for (int index = 0; index < count; index++)
    {
        tasks.Add(Task.Run(async () => await Task.Delay(milliseconds)));
    }

    foreach (Task task in tasks)
    {
        await task;
    }
}

static async Task Rally(int count)
{
    (Channel<long> ping, Channel<long> pong) = (Channel.CreateBounded<long>(1), Channel.CreateBounded<long>(1));
    Task partner = Task.Run(async () =>
    {
        await foreach (long ball in ping.Reader.ReadAllAsync())
        {
            await pong.Writer.WriteAsync(ball);
        }
    });
    for (long ball = 0; ball < count; ball++)
    {
        await ping.Writer.WriteAsync(ball);
        await pong.Reader.ReadAsync();
    }

    ping.Writer.Complete();
    await partner;
}

static async Task YieldOften(int count)
{
    for (int turn = 0; turn < count; turn++)
    {
        await Task.Yield();
    }
}

static async Task TakeTurns(int count)
{
    Task Player(SemaphoreSlim mine, SemaphoreSlim theirs) => Task.Run(async () =>
    {
        for (int turn = 0; turn < count; turn++)
        {
            await mine.WaitAsync();
            theirs.Release();
        }
    });

    (SemaphoreSlim left, SemaphoreSlim right) = (new(1), new(0));
    await Task.WhenAll(Player(left, right), Player(right, left));
}

static async Task<long> ReadMemory(int count)
{
    (MemoryStream stream, byte[] buffer, long sum) = (new(new byte[count]), new byte[1], 0);
    for (int turn = 0; turn < count; turn++)
    {
        sum += await stream.ReadAsync(buffer, 0, 1);
    }

    return sum;
}

static async Task<long> AwaitFinished(int count)
{
    (Task<long> task, long sum) = (Task.FromResult(1L), 0);
    for (int turn = 0; turn < count; turn++)
    {
        sum += await task;
    }

    return sum;
}
