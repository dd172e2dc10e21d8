using System;
using System.Collections.Generic;
using Feersum.CompilerServices;

namespace Feersum;

/// <summary>The procedures of <c>(scheme write)</c>.</summary>
internal enum PrintStyle
{
    Display,
    Write,
    WriteShared,
    WriteSimple,
}

/// <summary>Prints data of any depth, with datum labels where its style calls for them.</summary>
internal sealed class Printer
{
    private readonly TextualOutputPort port;
    private readonly PrintStyle style;
    private readonly Site site;

    // The pairs and vectors that need a label, and the numbers of those that have been printed.
    private readonly HashSet<object>? labelled;
    private Dictionary<object, int>? labels;

    private Unfinished? innermost;

    private Printer(TextualOutputPort port, PrintStyle style, HashSet<object>? labelled, Site site)
    {
        this.port = port;
        this.style = style;
        this.labelled = labelled;
        this.site = site;
    }

    /// <summary>As with <see cref="Display"/>, text past its <see cref="TextLimit"/> is left as three dots.</summary>
    public static string Write(object value) => ToText(value, PrintStyle.Write);

    public static string Display(object value) => ToText(value, PrintStyle.Display);

    public static void Print(object value, PrintStyle style, TextualOutputPort port, Site site)
    {
        if (!port.MayAppend)
        {
            // One write takes the lock once, and keeps other threads' output out of the datum.
            var text = new TextualOutputPort();
            PrintInParts(value, style, text, site);
            port.Write(text.Written, site);
        }
        else if (Reach.IsOnlyScheme
            || value is long or double
            || (style == PrintStyle.Display && value is SchemeString or Character))
        {
            PrintInParts(value, style, port, site);
        }
        else
        {
            lock (port)
            {
                PrintInParts(value, style, port, site);
            }
        }
    }

    /// <summary>
    /// Writes what <paramref name="substitute"/> gives for each part, told how many characters precede it.
    /// </summary>
    public static string WriteSubstituting(object value, Func<object, int, object> substitute)
    {
        var text = new TextualOutputPort();
        PrintCompound(value, PrintStyle.Write, text, Site.None, substitute);
        return Utf16Codec.ToString(text.Written);
    }

    private static string ToText(object value, PrintStyle style)
    {
        var text = new TextualOutputPort();
        if (Structure.IsCompound(value))
        {
            PrintCompound(value, style, text, Site.None, limit: new(value));
        }
        else
        {
            AtomPrinter.Print(value, style, text, Site.None);
        }

        return Utf16Codec.ToString(text.Written);
    }

    private static void PrintInParts(object value, PrintStyle style, TextualOutputPort port, Site site)
    {
        if (Structure.IsCompound(value))
        {
            PrintCompound(value, style, port, site);
        }
        else
        {
            AtomPrinter.Print(value, style, port, site);
        }
    }

    private static void PrintCompound(
        object value,
        PrintStyle style,
        TextualOutputPort port,
        Site site,
        Func<object, int, object>? substitute = null,
        TextLimit? limit = null)
    {
        HashSet<object>? labelled = style switch
        {
            PrintStyle.WriteSimple => null,
            PrintStyle.WriteShared => Structure.FindRepeats(value, onlyCycles: false),
            _ => Structure.IsCompound(value) && Structure.HasCycle(value, limit)
                ? Structure.FindRepeats(value, onlyCycles: true)
                : null,
        };
        var printer = new Printer(port, style, labelled, site);
        (long steps, long nextLook) = (0, labelled is null && style != PrintStyle.WriteSimple ? 1 << 20 : -1);
        for (object? next = value; next is not null; next = printer.Advance())
        {
            if (limit?.Allows(port.Written.Length) == false)
            {
                port.Write("...", site);
                return;
            }

            Polling.Poll();
            if (++steps == nextLook && !Reach.IsOnlyScheme)
            {
                nextLook = Structure.HasCycle(value, limit)
                    ? throw site.Error("another thread has made the data circular")
                    : 16 * steps;
            }

            printer.Begin(substitute?.Invoke(next, port.Written.Length) ?? next);
        }
    }

    /// <summary>Prints an atom or a reference to a label, or opens a list or vector.</summary>
    private void Begin(object value)
    {
        if (!Structure.IsCompound(value))
        {
            AtomPrinter.Print(value, style, port, site);
        }
        else if (!NeedsLabel(value) || PrintLabel(value))
        {
            port.Write(value is Pair ? "(" : "#(", site);
            innermost = new Unfinished(value, innermost);
        }
    }

    private bool NeedsLabel(object value) => labelled is not null && labelled.Contains(value);

    /// <summary>Returns whether the label is new, so that its datum has to follow.</summary>
    private bool PrintLabel(object value)
    {
        labels ??= new(ReferenceEqualityComparer.Instance);
        bool isNew = labels.TryAdd(value, labels.Count);
        port.Write($"#{labels[value]}{(isNew ? '=' : '#')}", site);
        return isNew;
    }

    /// <summary>Prints the punctuation before the next element and returns that, or null when all is closed.</summary>
    private object? Advance()
    {
        for (; innermost is Unfinished open; innermost = open.Outer)
        {
            if ((open.Vector is null ? NextOfList(open) : NextOfVector(open, open.Vector)) is object next)
            {
                return next;
            }

            port.Write(')', site);
        }

        return null;
    }

    private object? NextOfList(Unfinished list)
    {
        object rest = list.Rest;
        if (rest is Pair pair && (list.Printed == 0 || !NeedsLabel(pair)))
        {
            Separate(list);
            list.Rest = pair.Cdr;
            return pair.Car;
        }

        if (rest == Box.Null)
        {
            return null;
        }

        port.Write(" . ", site);
        list.Rest = Box.Null;
        return rest;
    }

    private object? NextOfVector(Unfinished vector, object[] items)
    {
        if (vector.Printed == items.Length)
        {
            return null;
        }

        Separate(vector);
        return items[vector.Printed - 1];
    }

    private void Separate(Unfinished open)
    {
        if (open.Printed++ > 0)
        {
            port.Write(' ', site);
        }
    }

    /// <summary>A list or vector whose closing parenthesis is still to come.</summary>
    private sealed class Unfinished(object value, Unfinished? outer)
    {
        public readonly Unfinished? Outer = outer;
        public readonly object[]? Vector = value is Pair ? null : Vectors.ItemsOf(value);
        public object Rest = value;
        public long Printed;
    }
}
