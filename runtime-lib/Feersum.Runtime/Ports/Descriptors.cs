using System;
using System.IO;
using System.Runtime.InteropServices;
using Microsoft.Win32.SafeHandles;

namespace Feersum;

/// <summary>
/// Opens files without using up the process's file descriptors. .NET needs some to load an assembly or start a thread,
/// so with none left a program could neither handle the error nor report it.
/// </summary>
internal static class Descriptors
{
    private const int TooManyOpenFiles = 24;
    private const int MostSpare = 32;

    /// <summary>
    /// Unix gives out the lowest number that is free, so one as high as this means that only the spare ones are left.
    /// </summary>
    private static readonly long FirstSpare = OperatingSystem.IsWindows()
        ? long.MaxValue
        : getdtablesize() - Math.Min(getdtablesize() / 8, MostSpare);

    private static bool haveRunLow;

    /// <summary>
    /// If descriptors are short, first closes the files of ports that are no longer reachable: young ones, and then
    /// all.
    /// </summary>
    public static FileStream Open(string path, FileMode mode, FileAccess access)
    {
        for (int generation = 1; ; generation++)
        {
            try
            {
                return OpenUnlessShort(path, mode, access);
            }
            catch (IOException failure) when (failure.HResult == TooManyOpenFiles && generation <= GC.MaxGeneration)
            {
                GC.Collect(generation);
                GC.WaitForPendingFinalizers();
            }
        }
    }

    private static FileStream OpenUnlessShort(string path, FileMode mode, FileAccess access)
    {
        // The test comes first, because opening a file for output empties it.
        if (haveRunLow)
        {
            using SafeFileHandle probe = File.OpenHandle("/dev/null");
            if (IsSpare(probe))
            {
                throw new IOException(null, TooManyOpenFiles);
            }
        }

        SafeFileHandle file = File.OpenHandle(path, mode, access, FileShare.ReadWrite | FileShare.Delete);
        haveRunLow |= IsSpare(file);
        return new FileStream(file, access, bufferSize: 0);
    }

    private static bool IsSpare(SafeFileHandle file) => file.DangerousGetHandle() >= FirstSpare;

    [DllImport("libc")]
    private static extern int getdtablesize();
}
