namespace Feersum;

/// <summary>The members of .NET types that a sandbox's code may use.</summary>
internal sealed class Grants;
