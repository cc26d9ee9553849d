using System;
using System.Collections.Generic;
using System.Numerics;

namespace Backlot
{
    /// <summary>A call that the runtime refused.</summary>
    public sealed class BacklotException : Exception
    {
        /// <summary>Such as "invalid", "not-found", "refused" or "pending".</summary>
        public string Status { get; }

        internal BacklotException(string status, string message) : base(message) { Status = status; }
    }

    public sealed class LinkOptions
    {
        /// <summary>The project on the server. With null the link opens no connection.</summary>
        public string Project;
        /// <summary>Default: BACKLOT_URL, else http://127.0.0.1:7480.</summary>
        public string Url;
        /// <summary>In place of a server: the address of a folder that `backlot publish` wrote. Channel is then "live" by default.</summary>
        public string Published;
        /// <summary>Default: BACKLOT_TOKEN.</summary>
        public string Token;
        /// <summary>What editors call this game.</summary>
        public string Name;
        /// <summary>Default: "head". A game's token has its own, whatever this says.</summary>
        public string Channel;
        /// <summary>Default: "main", or the one that a game's token has.</summary>
        public string Branch;
        /// <summary>A release from `backlot bundle`, to run on until the server's files arrive, or for good.</summary>
        public byte[] Bundle;
        /// <summary>A folder for the files that the game last ran, and for its captures.</summary>
        public string Cache;
        /// <summary>Seconds that each character keeps for a debugger. 0 means 10, and a negative number none.</summary>
        public double History;
        /// <summary>Editors may watch, but not pause, override, run statements or try an edit.</summary>
        public bool RefusesControl;
    }

    public sealed class CharacterOptions
    {
        public string Label;
        public string Model;
        public string[] Tags;
        /// <summary>The animation set to start with.</summary>
        public string Set;
        /// <summary>For weighted picks.</summary>
        public ulong Seed;
        /// <summary>It has no pose, and needs no memory for one.</summary>
        public bool LogicOnly;
    }

    /// <summary>An event with an "until" is a window. It is fired when it opens and again when it closes.</summary>
    public enum WindowEdge { None, Opens, Closes }

    /// <summary>An event that a graph fired.</summary>
    public struct GraphEvent
    {
        public string Name;
        /// <summary>Of the node that fired it.</summary>
        public string Path;
        /// <summary>That node's share of the mix.</summary>
        public double Weight;
        /// <summary>1, unless one step spanned dozens of loops: then the number of times that it fired.</summary>
        public int Count;
        public WindowEdge Window;
        /// <summary>The event's "data" as JSON text, or null.</summary>
        public string Data;
    }

    public enum WeaponChange { Attached, Detached, Failed }

    /// <summary>A change of posture is a detach, then an attach.</summary>
    public struct WeaponEvent
    {
        public WeaponChange Change;
        public string Slot;
        public string Weapon;
        public string Posture;
        public string AttachmentPoint;
        /// <summary>Null unless it failed.</summary>
        public string Reason;
    }

    /// <summary>How far a character moved in an update, in its model space as that was before the update.</summary>
    public struct RootMotion
    {
        public Vector3 Translation;
        /// <summary>Radians about +Y. Apply it after the translation.</summary>
        public float Turn;
    }

    /// <summary>The joints and morph targets of a character's poses, by their names in the glTF file.</summary>
    public sealed class Rig
    {
        readonly string[] joints;

        /// <summary>A parent comes before its children.</summary>
        public IReadOnlyList<string> Joints => joints;
        /// <summary>The index of each joint's parent, or -1 for a root.</summary>
        public IReadOnlyList<int> Parents { get; }
        public IReadOnlyList<string> Morphs { get; }

        internal Rig(IntPtr graph, int jointCount, int morphCount)
        {
            joints = new string[jointCount];
            var parents = new int[jointCount];
            var morphs = new string[morphCount];
            for (int i = 0; i < jointCount; i++)
            {
                joints[i] = Utf8.Decode(Native.bl_graph_joint_name(graph, i));
                parents[i] = Native.bl_graph_joint_parent(graph, i);
            }
            for (int i = 0; i < morphCount; i++) morphs[i] = Utf8.Decode(Native.bl_graph_morph_name(graph, i));
            Parents = parents;
            Morphs = morphs;
        }

        /// <summary>The joint's index in a pose, or -1.</summary>
        public int FindJoint(string name) => Array.IndexOf(joints, name);
    }
}
