using System;
using System.Collections.Concurrent;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;
using System.Threading;
using System.Threading.Tasks;
using Feersum;
using Feersum.Hosting;

// Each call returns while it waits, so one thread can start them all.
TaskCompletionSource gate = new();
ValueTask<int>[] calls = [.. Enumerable.Range(0, 1000).Select(number => Service.WaitFor(gate.Task, number))];
Task<object> untyped = Service.WaitForAsync(gate.Task, 1);
ValueTask disposal = ((IAsyncDisposable)Service.Greeter(gate.Task)).DisposeAsync();
var function = Conversions.FromScheme<Func<Task, int, Task<long>>>(Service.WaitForProcedure);
Task<long> converted = function(gate.Task, 2);
Console.WriteLine($"waiting {calls.Any(call => call.IsCompleted) || untyped.IsCompleted || disposal.IsCompleted}");
gate.SetResult();
await disposal;
int[] results = await Task.WhenAll(calls.Select(call => call.AsTask()));
Console.WriteLine($"{results.Sum()} {await untyped} {await converted}");
Console.WriteLine($"at once {Service.WaitFor(gate.Task, 0).IsCompletedSuccessfully}");
Console.WriteLine(string.Join(" ", await Service.CountUp(3).ToListAsync()));

AsyncLocal<string> local = new() { Value = "host" };
Console.WriteLine($"{await Service.ReadNameAsync(local)} {local.Value}");

try
{
    await Service.FailLaterAsync();
}
catch (SchemeException failure)
{
    Console.WriteLine($"{failure.Message} {failure.Backtrace.Contains("service.sld")}");
}

using CancellationTokenSource source = new();
bool hasLeft = false;
Task<object> endless = ((Procedure)Service.RunUntilCancelledProcedure).InvokeAsync(
    [new Action(() => hasLeft = true)], source.Token);
source.Cancel();
await Task.WhenAny(endless);
Console.WriteLine($"{endless.Status} {hasLeft}");

// On a thread like a window's, calls that take a task come back to it, and those that block don't need it.
Console.WriteLine(Loop.Run(async () => $"{string.Join(" ", await Service.NameAfter())} {Service.Later(5)}"));
Console.WriteLine(Loop.Run(() => Task.FromResult($"{Service.ReadName(local)}")));

// A task that outlives its waits keeps nothing of them.
TaskCompletionSource never = new();
using (Engine engine = new(new EngineOptions { CompilerPath = args[0], Permissions = Permissions.Clr }))
{
    engine.Eval("(import (feersum builtin clr) (feersum builtin fibers))");
    engine.Define("never", never.Task);
    engine.Eval("""
        (define (give-up times)
          (do ((turn 0 (+ turn 1))) ((= turn times))
            (let ((fiber (spawn (lambda () (select ((join never result) result))))))
              (with-timeout 0.0001 (lambda () (clr-await never)) list)
              (cancel! fiber))))
        """);
    engine.Call("give-up", 50);
    var field = typeof(Task).GetField("m_continuationObject", BindingFlags.NonPublic | BindingFlags.Instance)!;
    int Kept() => (field.GetValue(never.Task) as List<object>)?.Count(it => it is not null) ?? 0;
    Console.WriteLine($"forgotten {SpinWait.SpinUntil(() => Kept() < 10, 60_000)}");
}

// An engine's limits cover a call while it waits, and fibers take no permission.
using (Engine engine = new(new EngineOptions { CompilerPath = args[0], Timeout = TimeSpan.FromSeconds(5) }))
{
    engine.Eval("(import (feersum builtin fibers))");
    Console.WriteLine(engine.Eval("(join (spawn (lambda () 'spawned)))"));
    Task<object> sleeping = ((Procedure)engine.Eval("(lambda () (sleep +inf.0))")).InvokeAsync();
    engine.Dispose();
    Console.WriteLine((await Task.WhenAny(sleeping)).Exception?.InnerException?.GetType().Name);
}

// A limit gives back the locks of the code that it stops, and engines share neither locks nor threads.
EngineOptions shallow = new() { CompilerPath = args[0], MaxDepth = 1000 };
using (Engine first = new(shallow), second = new(shallow))
{
    const string imports =
        "(import (feersum builtin fibers) (only (srfi 18) current-thread thread-specific thread-specific-set!))";
    const string tryLock = "(with-timeout 5 (lambda () (with-lock 'cache \"free\")) (lambda () \"held\"))";
    first.Eval(imports);
    second.Eval(imports);
    first.Eval("(define (down) (+ 1 (down))) (thread-specific-set! (current-thread) 'private)");
    try
    {
        first.Eval("(with-lock 'cache (down))");
    }
    catch (Exception limit)
    {
        Console.WriteLine($"{limit.GetType().Name} {await Task.Run(() => first.Eval(tryLock))}");
    }

    Console.WriteLine(second.Eval("(eq? 'private (thread-specific (current-thread)))"));
}

internal sealed class Loop : SynchronizationContext
{
    private readonly BlockingCollection<Action> queue = [];

    public static string Run(Func<Task<string>> work)
    {
        Task<string> task = Task.FromResult("");
        Thread thread = new(() =>
        {
            Loop loop = new();
            SetSynchronizationContext(loop);
            task = work();
            task.ContinueWith(_ => loop.queue.CompleteAdding(), TaskScheduler.Default);
            foreach (Action action in loop.queue.GetConsumingEnumerable())
            {
                action();
            }
        })
        { Name = "window" };
        thread.Start();
        thread.Join();
        return task.Result;
    }

    public override void Post(SendOrPostCallback callback, object state) => queue.Add(() => callback(state));
}
