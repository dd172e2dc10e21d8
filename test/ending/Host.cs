using System;
using Feersum;
using Feersum.Hosting;

using var engine = new Engine(new EngineOptions { CompilerPath = "feersum" });
Survive(() => Guest.Fail());
Survive(() => engine.Eval("""(dynamic-wind list (lambda () (error "boom")) (lambda () (display "left ")))"""));

Console.WriteLine($"{Console.ReadLine()} {Guest.NextChar()} {Console.ReadLine()} {Guest.NextChar()}");

engine.Define("nested", new Action(() =>
{
    Guest.Say(1);
    Console.Write(2);
}));
engine.Eval("(nested) (display 3) (newline)");

Guest.WriteUnclosed();

static void Survive(Action action)
{
    try
    {
        action();
    }
    catch (SchemeException error)
    {
        Console.WriteLine(error.Message);
    }
}
