using System;
using System.IO;
using System.Security.Cryptography;

namespace Feersum.Hosting;

/// <summary>
/// A saved script: the <see cref="Signature"/>, the format's version, and what <see cref="Write"/> writes.
/// The last 32 bytes are the SHA-256 hash of all the others.
/// </summary>
/// <remarks>Every later release must read what an earlier one wrote.</remarks>
internal static class ScriptFormat
{
    private const int Version = 1;

    private static ReadOnlySpan<byte> Signature => "Feersum script\n\0"u8;

    private static System.Version Runtime => typeof(Procedure).Assembly.GetName().Version!;

    public static byte[] Encode(Script script)
    {
        using var content = new MemoryStream();
        using (var writer = new BinaryWriter(content))
        {
            writer.Write(Signature);
            writer.Write(Version);
            Write(writer, script);
        }

        byte[] bytes = content.ToArray();
        return [.. bytes, .. SHA256.HashData(bytes)];
    }

    /// <param name="origin">What errors call the bytes.</param>
    public static Script Decode(byte[] bytes, string origin)
    {
        int end = bytes.Length - SHA256.HashSizeInBytes;
        if (!bytes.AsSpan().StartsWith(Signature))
        {
            throw new InvalidDataException($"{origin} is not a compiled script.");
        }

        if (end < Signature.Length || !SHA256.HashData(bytes.AsSpan(..end)).AsSpan().SequenceEqual(bytes.AsSpan(end)))
        {
            throw new InvalidDataException($"{origin} is damaged.");
        }

        using var reader = new BinaryReader(new MemoryStream(bytes, Signature.Length, end - Signature.Length));
        return reader.ReadInt32() <= Version && System.Version.Parse(reader.ReadString()) <= Runtime
            ? Read(reader)
            : throw new InvalidDataException($"{origin} was compiled by a later version of Feersum.");
    }

    private static void Write(BinaryWriter writer, Script script)
    {
        void WriteAll<T>(T[] items, Action<T> write)
        {
            writer.Write(items.Length);
            Array.ForEach(items, write);
        }

        void WriteBytes(byte[] bytes)
        {
            writer.Write(bytes.Length);
            writer.Write(bytes);
        }

        WholeText code = script.Code;
        writer.Write(Runtime.ToString());
        writer.Write(script.Name);
        WriteBytes(code.Image);
        Array.ForEach(
            [code.Variables, code.Declared, code.Private, code.Hidden], names => WriteAll(names, writer.Write));
        WriteAll(code.Libraries, library =>
        {
            writer.Write(library.Name);
            WriteBytes(library.Bytes);
        });
        writer.Write(code.NeedsClr);
        writer.Write(code.DefinesClasses);
        WriteAll(code.Lesson?.Fields ?? [], writer.Write);
    }

    private static Script Read(BinaryReader reader)
    {
        T[] ReadAll<T>(Func<T> read) => Array.ConvertAll(new T[reader.ReadInt32()], _ => read());
        byte[] ReadBytes() => reader.ReadBytes(reader.ReadInt32());

        string name = reader.ReadString();
        WholeText code = new()
        {
            Image = ReadBytes(),
            Variables = ReadAll(reader.ReadString),
            Declared = ReadAll(reader.ReadString),
            Private = ReadAll(reader.ReadString),
            Hidden = ReadAll(reader.ReadString),
            Libraries = ReadAll(() => new AssemblyImage(reader.ReadString(), ReadBytes())),
            NeedsClr = reader.ReadBoolean(),
            DefinesClasses = reader.ReadBoolean(),
            Lesson = ReadAll(reader.ReadString) is [var path, var title, var text] ? new(path, text, title) : null,
        };
        return new(name, code, []);
    }
}
