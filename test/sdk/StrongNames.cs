// Given `keys`, writes a new pair of keys and its public key. Given assemblies, tells how each is signed.
using System;
using System.IO;
using System.Linq;
using System.Reflection.Metadata;
using System.Reflection.PortableExecutable;
using System.Security.Cryptography;

if (args is ["keys"])
{
    using var made = new RSACryptoServiceProvider(2048);
    File.WriteAllBytes("pair.snk", made.ExportCspBlob(includePrivateParameters: true));
    byte[] blob = made.ExportCspBlob(includePrivateParameters: false);
    blob[5] = 0x24;
    File.WriteAllBytes("public.snk", [0, 0x24, 0, 0, 4, 0x80, 0, 0, .. BitConverter.GetBytes(blob.Length), .. blob]);
    return;
}

byte[] publicKey = File.ReadAllBytes("public.snk");
byte[] token = [.. SHA1.HashData(publicKey).Reverse().Take(8)];
foreach (string path in args)
{
    byte[] image = File.ReadAllBytes(path);
    using var file = new PEReader(new MemoryStream(image));
    MetadataReader metadata = file.GetMetadataReader();
    bool hasKey = metadata.GetBlobBytes(metadata.GetAssemblyDefinition().PublicKey).SequenceEqual(publicKey);
    bool claims = file.PEHeaders.CorHeader.Flags.HasFlag(CorFlags.StrongNameSigned);
    var signedReferences = metadata.AssemblyReferences
        .Select(metadata.GetAssemblyReference)
        .Where(it => metadata.GetBlobBytes(it.PublicKeyOrToken).SequenceEqual(token))
        .Select(it => metadata.GetString(it.Name));
    Console.WriteLine(
        $"{Path.GetFileName(path)}: key {hasKey}, flag {claims}, signature {IsSigned(image, file.PEHeaders)}, "
        + $"tokens [{string.Join(" ", signedReferences.Order())}]");
}

bool IsSigned(byte[] image, PEHeaders headers)
{
    DirectoryEntry signature = headers.CorHeader.StrongNameSignatureDirectory;
    headers.TryGetDirectoryOffset(signature, out int at);
    int optional = headers.PEHeaderStartOffset;
    int headersEnd = optional + headers.CoffHeader.SizeOfOptionalHeader + (40 * headers.SectionHeaders.Length);
    byte[] signed = [.. image[..headersEnd], .. image[headers.PEHeader.SizeOfHeaders..at], .. image[(at + 256)..]];
    const int Checksum = 64;
    Array.Clear(signed, optional + Checksum, 4);
    using var key = new RSACryptoServiceProvider();
    key.ImportCspBlob(publicKey[12..]);
    byte[] bigEndian = [.. image[at..(at + signature.Size)].Reverse()];
    return key.VerifyData(signed, bigEndian, HashAlgorithmName.SHA1, RSASignaturePadding.Pkcs1);
}
