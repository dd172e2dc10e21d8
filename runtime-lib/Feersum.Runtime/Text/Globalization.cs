using System;
using System.Runtime.InteropServices;
using Feersum.CompilerServices;

namespace Feersum;

/// <summary>Keeps .NET from aborting a program on a Linux machine that has no ICU library.</summary>
internal static class Globalization
{
    public const string InvariantSetting = "System.Globalization.Invariant";

    private const string InvariantVariable = "DOTNET_SYSTEM_GLOBALIZATION_INVARIANT";

    /// <summary>.NET reads the setting once, so this must come before anything uses a culture.</summary>
    public static void UseInvariantIfThereIsNoIcu()
    {
        bool userHasChosen = !string.IsNullOrEmpty(Environment.GetEnvironmentVariable(InvariantVariable))
            || Environment.GetEnvironmentVariable("DOTNET_SYSTEM_GLOBALIZATION_APPLOCALICU") is not null
            || AppContext.GetData("System.Globalization.AppLocalIcu") is not null;
        if (OperatingSystem.IsLinux() && !userHasChosen && LoadIcu() == 0)
        {
            AppContext.SetSwitch(InvariantSetting, true);
            if (AppContext.GetData("Feersum.IcuIsOptional") is null)
            {
                Warn();
            }
        }
    }

    private static void Warn()
    {
        try
        {
            ConsolePorts.WriteError(
                $"warning: .NET code has only the invariant culture here: "
                + $"install libicu, or set {InvariantVariable}=1\n");
        }
        catch (PrimitiveFailure)
        {
            // A program may well run with standard error closed.
        }
    }

    /// <summary>.NET's own search, for which it has no managed entry that can fail and return.</summary>
    [DllImport("libSystem.Globalization.Native", EntryPoint = "GlobalizationNative_LoadICU")]
    private static extern int LoadIcu();
}
