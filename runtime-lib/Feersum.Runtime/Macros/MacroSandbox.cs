using System;
using System.IO;
using Feersum.CompilerServices;

namespace Feersum;

/// <summary>What a build's transformers have in place of the process. They print to standard error.</summary>
/// <param name="isConfined">Whether they run for an editor, and so may only read.</param>
internal sealed class MacroSandbox(bool isConfined, CompilerSession compiler, LibraryContext libraries) : Sandbox
{
    private bool hasWritten;

    public CompilerSession Compiler => compiler;

    public override Evaluator Evaluator { get; } = new(compiler, libraries);

    public override TextualInputPort Input =>
        new(new ReaderDevice("a macro's input", TextReader.Null), isConsole: true);

    public override TextualOutputPort Output => Error;

    public override TextualOutputPort Error =>
        field is { IsOpen: true }
            ? field
            : field = new(StandardDevice.Open(StandardDevice.Error), Buffering.None, isConsole: true);

    public void FlushFiles()
    {
        if (hasWritten)
        {
            _ = Files.Flush();
        }
    }

    public override bool Raises(Exception exception) => exception.GetBaseException() is not MacroExit;

    public override Exception Exit(int code) => new MacroExit();

    protected override void Admit(Access access, Site site, SchemeString? subject)
    {
        if (access == Access.Terminal || (isConfined && access is Access.WriteFiles or Access.Clr))
        {
            throw site.Error(
                isConfined ? "a macro may only read files when it runs for an editor" : "not available to a macro");
        }

        hasWritten |= access == Access.WriteFiles;
        if (access is Access.ReadFiles or Access.Environment)
        {
            MacroReport kind = access == Access.ReadFiles ? MacroReport.ReadsFile : MacroReport.ReadsVariable;
            Expansion.Current?.Depend(kind, subject?.ToString() ?? "");
        }
    }
}
